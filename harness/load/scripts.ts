import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { type BuildOptions, build, type Loader, type OnLoadResult, type Plugin } from 'esbuild';
import { withoutStrayMap } from '../instrument/authors.js';
import { type ComputedImports, foreseenModules, HOLE, textOf } from './computed-imports.js';
import { compileWithMetadata, wantsMetadata } from './decorator-metadata.js';
import { type Identity, IN_BUNDLE, identityModule } from './file-identity.js';
import { redirectPower } from './power.js';
import { DEPENDENCY_FILE, type Project, urlOf } from './project.js';
import { sloppyModule, sloppySyntax } from './sloppy-modules.js';
import { LOAD, META, overwrite, parseAs, type Syntax, syntaxOf } from './syntax.js';

export const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const ASKS_WHERE_IT_IS = /\b(import\.meta|__dirname|__filename|require\.resolve)\b/;
const COMPUTED_IMPORT = /\bimport\s*\((?!\s*('[^'\n]*'|"[^"\n]*")\s*[,)])/;
const LITERAL_RESOLVE = /\bimport\.meta\.resolve\(\s*['"`]([^'"`$]+)['"`]\s*\)/g;
/** Outside a comment. With `?.`, a file is ready to find no `env`. */
const NEEDS_VITE = /^(?:(?!\/\/|\/\*|^\s*\*).)*?\b(import\.meta\.(glob|env\b(?!\s*(\?|&&|\|\|))))/m;
const OWN_REQUIRE = /\b(const|let|var) require = (\w+\.)?createRequire\(import\.meta\.url\)/;
const COMPUTED_REQUIRE = /\brequire\(\s*[^'"\s]/;
/** The name by which a file imports its own identity module. */
const IDENTITY = 'lockcheck:identity';

/** A file's own `require` would load past the bundler, and so past the rewrite of `**`. */
function withoutOwnRequire(source: string): string {
  if (COMPUTED_REQUIRE.test(source)) return source;
  return source.replace(OWN_REQUIRE, (declaration) => '0'.padEnd(declaration.length));
}

/** Unlike `transform`, a build heeds the file's tsconfig and its own source map. */
async function compile(path: string, contents: string, loader: Loader, options: BuildOptions) {
  const { outputFiles } = await build({
    entryPoints: [path],
    absWorkingDir: dirname(path),
    outfile: `${path}.compiled.js`,
    sourcemap: 'external',
    sourcesContent: false,
    target: 'node20.19',
    platform: 'node',
    plugins: [
      { name: 'given', setup: (it) => it.onLoad({ filter: /^/ }, () => ({ contents, loader })) },
    ],
    logLevel: 'silent',
    ...options,
    write: false,
  });
  const [code, map] = outputFiles.map(({ text }) => text).reverse();
  return { map, code };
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

function resolvedIn(path: string, source: string): Record<string, string> {
  const found = [...source.matchAll(LITERAL_RESOLVE)].map(([, name]) => [name, urlOf(name, path)]);
  // For one that is not found, the call throws if it is ever made.
  return Object.fromEntries(found.filter(([, url]) => url));
}

/** Prepares each script so that, in the bundle, it behaves as it does in its own project. */
export class Scripts {
  /** File → source map, for the files that the bundle carries as text. */
  readonly maps: Record<string, string> = {};
  /** The files whose decorator metadata could not be emitted. */
  readonly lackingMetadata: string[] = [];
  private readonly prepared = new Map<string, Promise<OnLoadResult | undefined>>();
  private readonly identities = new Map<string, Identity>();
  private readonly computing = new Map<string, ComputedImports>();
  private readonly foreseen = new Set<string>();

  readonly plugin: Plugin = {
    name: 'scripts',
    setup: (bundler) => {
      bundler.onResolve({ filter: new RegExp(`^${IDENTITY}$`) }, ({ importer }) => ({
        path: importer,
        namespace: 'identity',
      }));
      bundler.onLoad({ filter: /^/, namespace: 'identity' }, ({ path }) => ({
        contents: identityModule(path, this.identities.get(path) as Identity),
        resolveDir: dirname(path),
      }));
      bundler.onLoad({ filter: SCRIPT_FILE, namespace: 'file' }, ({ path, pluginData }) => {
        if (path === IN_BUNDLE) return undefined;
        if (!this.prepared.has(path)) {
          const prepared = this.prepare(path, Boolean(pluginData)).catch((error) =>
            failureIn(path, error),
          );
          this.prepared.set(path, prepared);
        }
        return this.prepared.get(path);
      });
    },
  };

  constructor(private readonly project: Project) {}

  /** Adds the modules that computed imports may ask for, and returns those which are new. */
  foresee(bundledFiles: readonly string[]): string[] {
    const ownFiles = bundledFiles.filter(
      (file) => !DEPENDENCY_FILE.test(file) && /\.([cm]?[jt]sx?|json)$/.test(file),
    );
    const added = new Set<string>();
    for (const [path, computed] of this.computing) {
      const others = DEPENDENCY_FILE.test(path) ? [] : ownFiles;
      const { modules } = this.identities.get(path) as Identity;
      for (const [key, file] of foreseenModules(path, computed, others, this.project)) {
        if (file === path || this.foreseen.has(`${path} ${key}`)) continue;
        this.foreseen.add(`${path} ${key}`);
        modules.set(key, file);
        added.add(file);
      }
    }
    return [...added];
  }

  /** Leaves a foreseen module to Node after all. */
  forget(file: string): void {
    for (const { modules } of this.identities.values()) {
      for (const [key, known] of modules) if (known === file) modules.delete(key);
    }
  }

  private async prepare(path: string, isRedirected: boolean): Promise<OnLoadResult | undefined> {
    const written = await readFile(path, 'utf8');
    const compiled = await this.translate(path, written, isRedirected);
    const [source, loader] = compiled ? [compiled, 'jsx' as const] : [written, 'default' as const];
    const sloppy = sloppySyntax(path, source);
    if (sloppy) return { contents: await this.asText(path, source, sloppy) };
    if (ASKS_WHERE_IT_IS.test(source) || COMPUTED_IMPORT.test(source)) {
      return { contents: await this.withIdentity(path, source, loader), loader: 'js' };
    }
    return compiled ? { contents: source, loader } : undefined;
  }

  /** The file as the project's own tools compile it, where the bundler would do otherwise. */
  private async translate(path: string, source: string, isRedirected: boolean) {
    const { project } = this;
    if (DEPENDENCY_FILE.test(path) && path.endsWith('js')) return withoutStrayMap(path, source);
    const need = project.isVites(path) ? path : NEEDS_VITE.exec(source)?.[1];
    const built = need && (await (await project.startVite(need)).compile(path));
    if (built) return built;
    const tsconfig = project.tsconfigs.of(path);
    const { compilerOptions = {} } = tsconfig?.config ?? {};
    if (wantsMetadata(path, source, compilerOptions)) {
      const compiled = compileWithMetadata(path, source, compilerOptions);
      if (compiled) return compiled;
      this.lackingMetadata.push(path);
    }
    const isUnheeded = tsconfig?.isReferenced || isRedirected;
    if (!tsconfig || !isUnheeded || !/(ts|x)$/.test(path)) return undefined;
    const options = { tsconfig: tsconfig.path, sourcemap: 'inline' as const };
    return (await compile(path, source, 'default', options)).code;
  }

  private identify(path: string, source: string): Identity {
    const identity = {
      env:
        this.project.usesVite || NEEDS_VITE.test(source) ? this.project.vite?.envCode : undefined,
      fetches: /\bfetch\(|\bnew URL\(/.test(source),
      resolved: resolvedIn(path, source),
      modules: new Map(),
    };
    this.identities.set(path, identity);
    return identity;
  }

  /** Sends the given calls of `import()` to the file's identity module. */
  private redirectImports(path: string, code: string, { imports, texts }: Syntax): string {
    const { modules, resolved } = this.identities.get(path) as Identity;
    const names = imports.map(({ source }) => textOf(source));
    for (const name of names) if (!name.includes(HOLE)) modules.set(name, name);
    if (names.some((name) => name.includes(HOLE))) {
      this.computing.set(path, {
        names: names.filter((name) => name.includes(HOLE)),
        // A library computes a name for the very purpose of keeping a module out of bundles.
        texts: DEPENDENCY_FILE.test(path) ? [] : texts,
        urls: Object.values(resolved),
      });
    }
    return overwrite(
      code,
      imports.map(({ start }) => [start, start + LOAD.length, LOAD]),
    );
  }

  private async asText(path: string, source: string, found: Syntax): Promise<string> {
    let code = source.replace(/^\ufeff?#!/, (mark) => '//'.padEnd(mark.length));
    if (found.imports.length > 0) {
      this.identify(path, '');
      code = this.redirectImports(path, code, found);
    }
    const define = this.project.defines;
    const usesDefine = Object.keys(define).some((name) => code.includes(name));
    if (found.hasPower || usesDefine || code.includes('//# sourceMappingURL=')) {
      const supported = { 'exponent-operator': false };
      // A strict tsconfig would add "use strict".
      const compiled = await compile(path, code, 'js', { supported, define, tsconfigRaw: '{}' });
      this.maps[path] = compiled.map;
      code = redirectPower(compiled.code);
    }
    const load = found.imports.length > 0 ? `require('${IDENTITY}').load` : 'undefined';
    return sloppyModule({ path, code, requires: found.requires, load }, this.project);
  }

  /** Libraries read wasm and data beside them, so each bundled file keeps its own place. */
  private async withIdentity(path: string, source: string, loader: Loader): Promise<string> {
    this.identify(path, source);
    let { code, map } = await compile(path, withoutOwnRequire(source), loader, {
      // An empty first line, for the prelude.
      banner: { js: ' ' },
      define: {
        'import.meta': META,
        'require.resolve': '__lockcheckResolve',
        __dirname: JSON.stringify(dirname(path)),
        __filename: JSON.stringify(path),
      },
    });
    code = code.replace(/^#!/, '//');
    const prelude = `import { meta as ${META}, requireResolve as __lockcheckResolve, load as ${LOAD} } from '${IDENTITY}';`;
    const program =
      COMPUTED_IMPORT.test(code) && (parseAs('module', code) ?? parseAs('commonjs', code));
    if (program) {
      const found = syntaxOf(program, code);
      const imports = found.imports.filter(({ source }) => textOf(source).includes(HOLE));
      code = this.redirectImports(path, code, { ...found, imports });
    }
    const mapUrl = `data:application/json;base64,${Buffer.from(map).toString('base64')}`;
    return `${prelude}${code}\n//# sourceMappingURL=${mapUrl}`;
  }
}
