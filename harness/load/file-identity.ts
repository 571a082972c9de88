import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BuildFailure, build, type Plugin } from 'esbuild';

const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const ASKS_WHERE_IT_IS = /\b(import\.meta|__dirname|__filename|require\.resolve)\b/;
const OWN_REQUIRE = /\b(const|let|var) require = (\w+\.)?createRequire\(import\.meta\.url\)/;
const COMPUTED_REQUIRE = /\brequire\(\s*[^'"\s]/;

/** Code for the head of a bundle, which `requireFor` relies on. */
export const REQUIRE_IMPORT =
  "import { createRequire as __lockcheckCreateRequire } from 'node:module';";

/** Code for the `require` that Node would give the file. */
export function requireFor(path: string): string {
  return `__lockcheckCreateRequire(${JSON.stringify(path)})`;
}

function preludeFor(path: string): string {
  const url = pathToFileURL(path).href;
  const place = JSON.stringify({ url, filename: path, dirname: dirname(path) });
  return `var __lockcheckResolve = (...args) => ${requireFor(path)}.resolve(...args);
var __lockcheckMeta = { ...${place}, env: process.env, resolve: (name) =>
  new URL(/^[./]|:/.test(name) ? name : 'file://' + __lockcheckResolve(name), ${JSON.stringify(url)}).href };`;
}

/** A file's own `require` would load past the bundler, and so past the rewrite of `**`. */
function withoutOwnRequire(source: string): Plugin {
  const contents = COMPUTED_REQUIRE.test(source)
    ? source
    : source.replace(OWN_REQUIRE, (declaration) => '0'.padEnd(declaration.length));
  return {
    name: 'without-own-require',
    setup: (bundler) => bundler.onLoad({ filter: /^/ }, () => ({ contents, loader: 'default' })),
  };
}

/** Lets each bundled file keep its own place, since libraries read wasm and data beside them. */
export const fileIdentity: Plugin = {
  name: 'file-identity',
  setup(bundler) {
    bundler.onLoad({ filter: SCRIPT_FILE, namespace: 'file' }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      if (!ASKS_WHERE_IT_IS.test(source)) return undefined;
      try {
        // Unlike `transform`, a build heeds the file's tsconfig and its own source map.
        const { outputFiles } = await build({
          entryPoints: [path],
          absWorkingDir: bundler.initialOptions.absWorkingDir,
          outfile: `${path}.located.js`,
          write: false,
          sourcemap: 'inline',
          sourcesContent: false,
          target: bundler.initialOptions.target,
          banner: { js: preludeFor(path) },
          define: {
            'import.meta': '__lockcheckMeta',
            'require.resolve': '__lockcheckResolve',
            __dirname: JSON.stringify(dirname(path)),
            __filename: JSON.stringify(path),
          },
          plugins: [withoutOwnRequire(source)],
          platform: 'node',
          logLevel: 'silent',
        });
        return { contents: outputFiles[0]?.contents, loader: 'js' };
      } catch (failure) {
        return { errors: (failure as BuildFailure).errors };
      }
    });
  },
};
