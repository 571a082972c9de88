import { createRequire } from 'node:module';
import { transform } from 'esbuild';
import type { TsConfigJson } from 'get-tsconfig';

interface Compiler {
  transpileModule(source: string, options: object): { outputText: string };
}

/** TypeScript 7 is no library. The second name installs version 6 beside it. */
const COMPILERS = ['typescript', '@typescript/typescript6'];
const MAY_HAVE_DECORATOR = /(^|[({,;]|\bexport)\s*@[\w$(]/m;
/** TypeScript hands the metadata to `Reflect.metadata`, so without these it has no effect. */
export const USES_METADATA =
  /\bdesign:(param|return)?type|\bget(Own)?Metadata\b|\bReflect\.metadata\b/;

/** Whether TypeScript would record types for the file's decorators, which esbuild cannot do. */
export async function wantsMetadata(path: string, source: string, tsconfig?: TsConfigJson) {
  if (!/\.[cm]?tsx?$/.test(path) || !MAY_HAVE_DECORATOR.test(source)) return false;
  const options = tsconfig?.compilerOptions;
  if (!options?.emitDecoratorMetadata || !options.experimentalDecorators) return false;
  const { code } = await transform(source, {
    loader: path.endsWith('x') ? 'tsx' : 'ts',
    tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
    // The bundler itself reports the errors.
  }).catch(() => ({ code: '' }));
  return code.includes('__decorateClass(');
}

function compilerNamed(name: string, from: string): Compiler | undefined {
  try {
    return createRequire(from)(name);
  } catch {
    return undefined;
  }
}

/** The file as the project's own TypeScript compiles it, if that one can be called as a library. */
export function compileWithMetadata(path: string, source: string, tsconfig?: TsConfigJson) {
  const typescript = COMPILERS.map((name) => compilerNamed(name, path)).find(
    (found) => found?.transpileModule,
  );
  const { target, ...options } = tsconfig?.compilerOptions ?? {};
  const hasClassFields = /^es(next|202[2-9])$/i.test(target ?? '');
  const compilerOptions = {
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
    strictNullChecks: options.strictNullChecks ?? options.strict,
    useDefineForClassFields: options.useDefineForClassFields ?? hasClassFields,
    verbatimModuleSyntax: options.verbatimModuleSyntax,
    target: 'es2022',
    module: 'esnext',
    jsx: 'preserve',
    inlineSourceMap: true,
  };
  return typescript?.transpileModule(source, { fileName: path, compilerOptions }).outputText;
}
