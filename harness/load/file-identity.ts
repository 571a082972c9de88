// Libraries read wasm and data beside them, so each bundled file keeps its own place.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ownFile } from '../plumbing/own-files.js';
import { NEEDS_VITE } from './compile.js';
import { type ComputedImports, foreseenModules } from './computed-imports.js';
import { DEPENDENCY_FILE, type Project, urlOf } from './project.js';
import { HOLE, type Syntax, textOf } from './syntax.js';

/** The name by which a file imports its own identity. */
export const IDENTITY = 'lockcheck:identity';
/** What a file calls in place of `import`. It is as long, so that it moves no column. */
export const LOAD = '$$load';
const LITERAL_RESOLVE = /\bimport\.meta\.resolve\(\s*['"`]([^'"`$]+)['"`]\s*\)/g;

export const IN_BUNDLE = ownFile('harness/load/in-bundle');

/** Code for the `require` that Node would give the file. */
export function requireFor(path: string): string {
  return `__lockcheckCreateRequire(${JSON.stringify(path)})`;
}

/** Code for the head of a bundle, which `requireFor` relies on. */
export const bannerFor = (entry: string) =>
  `import { createRequire as __lockcheckCreateRequire } from 'node:module'; const require = ${requireFor(entry)};`;

/** Code for a function that reads a file under Node. */
export const READ_FILE = `(file) => ${requireFor(IN_BUNDLE)}('node:fs/promises').readFile(file)`;

export class FileIdentity {
  /** Name or URL → what to bundle for it. */
  private readonly modules = new Map<string, string>();
  /** Name → URL, for the names that it gives to `import.meta.resolve`. */
  private readonly resolved: Record<string, string> = {};
  private computed: ComputedImports | undefined;

  constructor(
    readonly path: string,
    readonly source: string,
    private readonly project: Project,
  ) {
    for (const [, name] of source.matchAll(LITERAL_RESOLVE)) {
      const url = urlOf(name, path);
      // For one that is not found, the call throws if it is ever made.
      if (url) this.resolved[name] = url;
    }
  }

  /** Sends the given calls of `import()` to the identity's module. */
  redirectImports(code: string, { imports, texts }: Syntax): string {
    const names = imports.map(({ source }) => textOf(source));
    for (const name of names) if (!name.includes(HOLE)) this.modules.set(name, name);
    this.computed = {
      names: names.filter((name) => name.includes(HOLE)),
      // A library computes a name for the very purpose of keeping a module out of bundles.
      texts: DEPENDENCY_FILE.test(this.path) ? [] : [...texts],
      urls: Object.values(this.resolved),
    };
    return imports.reduce(
      (text, { start }) => text.slice(0, start) + LOAD + text.slice(start + LOAD.length),
      code,
    );
  }

  /** Adds the modules that its computed imports may ask for, and returns those which are new. */
  foresee(ownFiles: readonly string[]): string[] {
    const { path, computed, modules, project } = this;
    const others = DEPENDENCY_FILE.test(path) ? [] : ownFiles;
    const found = computed ? [...foreseenModules(path, computed, others, project)] : [];
    const added = found.filter(([key, file]) => file !== path && !modules.has(key));
    for (const [key, file] of added) modules.set(key, file);
    return added.map(([, file]) => file);
  }

  /** A module that exports the file's own `import.meta`, `require.resolve` and `import()`. */
  moduleWithout(leftToNode: ReadonlySet<string>): string {
    const { path, source, project } = this;
    const quote = JSON.stringify;
    const url = pathToFileURL(path).href;
    const modules = [...this.modules]
      .filter(([, file]) => !leftToNode.has(file))
      .map(([key, file]) => `${quote(key)}: () => import(${quote(file)}),`);
    const env = project.usesVite || NEEDS_VITE.test(source) ? project.vite?.envCode : undefined;
    return `import { importsAt, serveFiles } from ${quote(IN_BUNDLE)};
${/\bfetch\(|\bnew URL\(/.test(source) ? `serveFiles(${READ_FILE});` : ''}
export const { load, resolve, requireResolve } = importsAt({
  url: ${quote(url)},
  resolved: ${quote(this.resolved)},
  modules: { ${modules.join('\n')} },
  require: ${requireFor(path)},
  resolverPath: ${quote(createRequire(IN_BUNDLE).resolve('import-meta-resolve'))},
});
export const meta = { ...${quote({ url, filename: path, dirname: dirname(path) })}, resolve, env: ${env} };`;
  }
}
