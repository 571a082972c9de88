import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Loader, OnLoadResult, Plugin } from 'esbuild';
import { compile, translate } from './compile.js';
import { MODULE_EXTENSION } from './computed-imports.js';
import { FileIdentity, IDENTITY, IN_BUNDLE, LOAD } from './file-identity.js';
import { DEPENDENCY_FILE, type Project } from './project.js';
import { sloppyModule, sloppySyntax } from './sloppy-modules.js';
import { HOLE, syntaxOf, textOf } from './syntax.js';

export const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const ASKS_WHERE_IT_IS = /\b(import\.meta|__dirname|__filename|require\.resolve)\b/;
const COMPUTED_IMPORT = /\bimport\s*\((?!\s*('[^'\n]*'|"[^"\n]*")\s*[,)])/;
const OWN_REQUIRE = /\b(const|let|var) require = (\w+\.)?createRequire\(import\.meta\.url\)/;
const COMPUTED_REQUIRE = /\brequire\(\s*[^'"\s]/;

/** A file's own `require` would load past the bundler, and so past the rewrite of `**`. */
function withoutOwnRequire(source: string): string {
  if (COMPUTED_REQUIRE.test(source)) return source;
  return source.replace(OWN_REQUIRE, (declaration) => '0'.padEnd(declaration.length));
}

async function withIdentity(identity: FileIdentity, loader: Loader): Promise<string> {
  const { path, source } = identity;
  const { code } = await compile(path, withoutOwnRequire(source), loader, {
    banner: {
      js: `import { meta as __lockcheckMeta, requireResolve as __lockcheckResolve, load as ${LOAD} } from '${IDENTITY}';`,
    },
    define: {
      'import.meta': '__lockcheckMeta',
      'require.resolve': '__lockcheckResolve',
      __dirname: JSON.stringify(dirname(path)),
      __filename: JSON.stringify(path),
    },
  });
  const syntax = COMPUTED_IMPORT.test(code) && syntaxOf(code, 'module');
  if (!syntax) return code;
  const imports = syntax.imports.filter(({ source }) => textOf(source).includes(HOLE));
  return identity.redirectImports(code, { ...syntax, imports });
}

/** What esbuild, Vite or one of its plugins threw over a file, for the bundler's list of errors. */
function failureIn(file: string, thrown: unknown): OnLoadResult {
  const { errors, message: text = String(thrown), loc = { line: 1 } } = Object(thrown);
  return {
    errors: errors?.[0]?.text
      ? errors
      : [{ text, location: { file, line: loc.line, column: loc.column } }],
  };
}

/** Prepares each script so that, in the bundle, it behaves as it does in its own project. */
export class Scripts {
  /** File → source map, for the files that the bundle carries as text. */
  readonly maps: Record<string, string> = {};
  /** The foreseen modules that are not bundled after all. */
  readonly leftToNode = new Set<string>();
  private readonly prepared: Record<string, Promise<OnLoadResult | undefined>> = {};
  private readonly identities: Record<string, FileIdentity> = {};

  readonly plugin: Plugin = {
    name: 'scripts',
    setup: (bundler) => {
      bundler.onResolve({ filter: new RegExp(`^${IDENTITY}$`) }, ({ importer }) => ({
        path: importer,
        namespace: 'identity',
      }));
      bundler.onLoad({ filter: /^/, namespace: 'identity' }, ({ path }) => ({
        contents: this.identities[path].moduleWithout(this.leftToNode),
        resolveDir: dirname(path),
      }));
      bundler.onLoad({ filter: SCRIPT_FILE, namespace: 'file' }, ({ path, pluginData }) => {
        if (path === IN_BUNDLE) return undefined;
        this.prepared[path] ??= this.prepare(path, Boolean(pluginData)).catch((error) =>
          failureIn(path, error),
        );
        return this.prepared[path];
      });
    },
  };

  constructor(private readonly project: Project) {}

  /** Adds the modules that computed imports may ask for, and returns those which are new. */
  foresee(bundledFiles: readonly string[]): Set<string> {
    const own = bundledFiles.filter(
      (file) => !DEPENDENCY_FILE.test(file) && MODULE_EXTENSION.test(file),
    );
    return new Set(Object.values(this.identities).flatMap((identity) => identity.foresee(own)));
  }

  private async prepare(path: string, isRedirected: boolean): Promise<OnLoadResult | undefined> {
    const written = readFileSync(path, 'utf8');
    const compiled = await translate(path, written, isRedirected, this.project);
    const [source, loader] = compiled ? [compiled, 'jsx' as const] : [written, 'default' as const];
    const sloppy = sloppySyntax(path, source);
    if (!sloppy && !ASKS_WHERE_IT_IS.test(source) && !COMPUTED_IMPORT.test(source))
      return compiled ? { contents: source, loader } : undefined;
    const identity = new FileIdentity(path, source, this.project);
    this.identities[path] = identity;
    if (!sloppy) return { contents: await withIdentity(identity, loader), loader: 'js' };
    const { contents, map } = await sloppyModule(identity, sloppy, this.project);
    if (map) this.maps[path] = map;
    return { contents };
  }
}
