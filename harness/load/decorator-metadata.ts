// TypeScript can record types for a file's decorators, which esbuild cannot do.
import { createRequire } from 'node:module';
import type { TsConfigJson } from 'get-tsconfig';

/** TypeScript 7 is no library. The second name installs version 6 beside it. */
const COMPILERS = ['typescript', '@typescript/typescript6'];
const MAY_HAVE_DECORATOR = /(^|[({,;]|\bexport)\s*@(?!link\b)[\w$(]/m;
/** TypeScript hands the metadata to `Reflect.metadata`, so without these it has no effect. */
export const USES_METADATA =
  /\bdesign:(param|return)?type|\bget(Own)?Metadata\b|\bReflect\.metadata\b/;

type Options = TsConfigJson.CompilerOptions;

export function wantsMetadata(path: string, source: string, options: Options) {
  const asks = options.emitDecoratorMetadata && options.experimentalDecorators;
  return asks && /\.[cm]?tsx?$/.test(path) && MAY_HAVE_DECORATOR.test(source);
}

function compilerNamed(name: string, from: string) {
  try {
    return createRequire(from)(name);
  } catch {
    return undefined;
  }
}

/** The file as the project's own TypeScript compiles it, if that one can be called as a library. */
export function compileWithMetadata(
  path: string,
  source: string,
  options: Options,
): string | undefined {
  const typescript = COMPILERS.map((name) => compilerNamed(name, path)).find(
    (found) => found?.transpileModule,
  );
  const compilerOptions = {
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
    strictNullChecks: options.strictNullChecks,
    useDefineForClassFields: options.useDefineForClassFields ?? false,
    verbatimModuleSyntax: options.verbatimModuleSyntax,
    target: 'es2022',
    module: 'esnext',
    jsx: 'preserve',
    inlineSourceMap: true,
  };
  return typescript?.transpileModule(source, { fileName: path, compilerOptions }).outputText;
}
