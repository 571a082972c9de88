// Compiles one file by itself, where bundling it as it is would not do.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { type BuildOptions, build, type Loader } from 'esbuild';
import type { TsConfigJson } from 'get-tsconfig';
import { POWER_HOOK } from '../differences/libm.js';
import { withoutStrayMap } from '../instrument/authors.js';
import { DEPENDENCY_FILE, type Project } from './project.js';

/** Outside a comment. With `?.`, a file is ready to find no `env`. */
export const NEEDS_VITE =
  /^(?:(?!\/\/|\/\*|^\s*\*).)*?\b(import\.meta\.(glob|env\b(?!\s*(\?|&&|\|\|))))/m;
/** TypeScript 7 is no library. The second name installs version 6 beside it. */
const COMPILERS = ['typescript', '@typescript/typescript6'];
const MAY_HAVE_DECORATOR = /(^|[({,;]|\bexport)\s*@(?!link\b)[\w$(]/m;

/** What every build of lockcheck's has. */
export const FOR_NODE = { platform: 'node', target: 'node20.19', logLevel: 'silent' } as const;
/** esbuild then lowers `**` to a helper. */
export const WITHOUT_POWER = { 'exponent-operator': false };

/** The new helper is on one line too, so the source map holds. */
export function redirectPower(code: string): string {
  return code.replace(
    /^var (__pow\d*) = Math\.pow;$/m,
    `var $1 = globalThis[Symbol.for('${POWER_HOOK}')] ?? ((base, exponent) => base ** exponent);`,
  );
}

/** Unlike `transform`, a build heeds the file's tsconfig and its own source map. */
export async function compile(
  path: string,
  contents: string,
  loader: Loader,
  options: BuildOptions,
) {
  const { outputFiles } = await build({
    ...FOR_NODE,
    entryPoints: [path],
    absWorkingDir: dirname(path),
    outfile: `${path}.compiled.js`,
    sourcemap: 'inline',
    sourcesContent: false,
    plugins: [
      { name: 'given', setup: (it) => it.onLoad({ filter: /^/ }, () => ({ contents, loader })) },
    ],
    ...options,
    write: false,
  });
  const [code, map] = outputFiles.map(({ text }) => text).reverse();
  return { map, code };
}

function compilerNamed(name: string, from: string) {
  try {
    return createRequire(from)(name);
  } catch {
    return undefined;
  }
}

/** esbuild cannot record types for decorators. The project's TypeScript can, if it is a library. */
function compileWithMetadata(
  path: string,
  source: string,
  options: TsConfigJson.CompilerOptions,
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

/**
 * The file as the project's own tools compile it, where the bundler would do otherwise.
 *
 * @param isRedirected esbuild did not find the file itself, and so has no tsconfig for it.
 */
export async function translate(
  path: string,
  source: string,
  isRedirected: boolean,
  project: Project,
) {
  if (DEPENDENCY_FILE.test(path) && path.endsWith('js')) return withoutStrayMap(path, source);
  const need = project.isVites(path)
    ? path
    : source.includes('import.meta.') && NEEDS_VITE.exec(source)?.[1];
  const built = need && (await (await project.startVite(need)).compile(path));
  if (built) return built;
  const tsconfig = project.tsconfigs.of(path);
  if (!tsconfig || !/(ts|x)$/.test(path)) return undefined;
  const { compilerOptions: options = {} } = tsconfig.config;
  const wantsMetadata = options.emitDecoratorMetadata && options.experimentalDecorators;
  if (wantsMetadata && !path.endsWith('.jsx') && MAY_HAVE_DECORATOR.test(source)) {
    const compiled = compileWithMetadata(path, source, options);
    if (compiled) return compiled;
    project.lackingMetadata.push(path);
  }
  if (!tsconfig.isReferenced && !isRedirected) return undefined;
  return (await compile(path, source, 'default', { tsconfig: tsconfig.path })).code;
}
