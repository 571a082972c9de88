import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ownFile } from '../plumbing/own-files.js';

export const IN_BUNDLE = ownFile('harness/load/in-bundle');

/** Code for the head of a bundle, which `requireFor` relies on. */
export const REQUIRE_IMPORT =
  "import { createRequire as __lockcheckCreateRequire } from 'node:module';";

/** Code for the `require` that Node would give the file. */
export function requireFor(path: string): string {
  return `__lockcheckCreateRequire(${JSON.stringify(path)})`;
}

/** Code for a function that reads a file under Node. */
export const READ_FILE = `(file) => ${requireFor(IN_BUNDLE)}('node:fs/promises').readFile(file)`;

export interface Identity {
  /** The code of `import.meta.env`, if the file reads it. */
  env?: string;
  fetches: boolean;
  /** Name → URL, for the names that it gives to `import.meta.resolve`. */
  resolved: Record<string, string>;
  /** Name or URL → what to bundle for it. */
  modules: Map<string, string>;
}

/** A module that exports the file's own `import.meta`, `require` and `import()`. */
export function identityModule(path: string, identity: Identity): string {
  const quote = JSON.stringify;
  const url = pathToFileURL(path).href;
  const modules = [...identity.modules].map(
    ([key, file]) => `${quote(key)}: () => import(${quote(file)}),`,
  );
  return `import { importsAt, serveFiles } from ${quote(IN_BUNDLE)};
export const ownRequire = ${requireFor(path)};
${identity.fetches ? `serveFiles(${READ_FILE});` : ''}
const imports = importsAt({
  url: ${quote(url)},
  resolved: ${quote(identity.resolved)},
  modules: { ${modules.join('\n')} },
  require: ownRequire,
  resolverPath: ${quote(createRequire(IN_BUNDLE).resolve('import-meta-resolve'))},
});
export const load = imports.load;
export const requireResolve = (...args) => ownRequire.resolve(...args);
export const meta = {
  ...${quote({ url, filename: path, dirname: dirname(path) })},
  resolve: imports.resolve,
  env: ${identity.env},
};`;
}
