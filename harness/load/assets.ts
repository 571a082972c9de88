import { readFile } from 'node:fs/promises';
import { extname, isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { OnLoadResult, Plugin } from 'esbuild';
import { globSync } from 'tinyglobby';
import { IN_BUNDLE, READ_FILE } from './file-identity.js';
import type { Project } from './project.js';

const STYLE_FILE = /\.(css|less|sass|scss|styl|stylus|pcss|postcss|sss)$/;
/** What Vite takes for an asset without being told. */
const ASSET_FILE =
  /\.(a?png|bmp|jpe?g|jfif|pjpeg|pjp|gif|svg|ico|webp|avif|cur|jxl|mp4|webm|ogg|mp3|wav|flac|aac|opus|mov|m4a|vtt|woff2?|eot|ttf|otf|webmanifest|pdf|txt)$/i;

const quote = JSON.stringify;
const refusal = (text: string): OnLoadResult => ({ errors: [{ text }] });
export const withSlashes = (path: string) => path.split(sep).join('/');

/** Where Vite's development server has the file. */
function urlOf(path: string, { publicFolder, root, base }: Project): string {
  const inside = [publicFolder, root]
    .map((folder) => relative(folder, path))
    .find((way) => way.split(sep)[0] !== '..' && !isAbsolute(way));
  return base + encodeURI(withSlashes(inside ?? `@fs/${path}`).replace('//', '/'));
}

function urlModule(path: string, project: Project): OnLoadResult {
  const url = quote(urlOf(path, project));
  const contents = `import { serveFiles } from ${quote(IN_BUNDLE)};
serveFiles(${READ_FILE}, { ${url}: ${quote(pathToFileURL(path))} });
export default ${url};`;
  return { contents };
}

/** A style sheet exports nothing. A CSS module gives each class its own name. */
async function styleModule(path: string): Promise<OnLoadResult> {
  if (!/\.module\.\w+$/.test(path)) return { contents: 'export {};' };
  const classes = new Set((await readFile(path, 'utf8')).match(/(?<=\.)[a-z_]\w*/gi));
  classes.delete('default');
  const named = [...classes].map(
    (name) => `const _${name} = '${name}'; export { _${name} as ${name} };`,
  );
  const all = "new Proxy({}, { get: (_, key) => (typeof key === 'string' ? key : undefined) })";
  return { contents: `export default ${all}; ${named.join('\n')}` };
}

async function wasmModule(path: string): Promise<OnLoadResult> {
  const bytes = `Uint8Array.from(atob('${await readFile(path, 'base64')}'), (c) => c.charCodeAt(0))`;
  const start = `WebAssembly.instantiate(${bytes}, imports)`;
  return { contents: `export default async (imports) => (await ${start}).instance;` };
}

/** Gives an import of an asset, or one with a query such as `?raw`, the value that Vite gives it. */
export function assets(project: Project): Plugin {
  const globs = project.assetPatterns.filter((pattern) => typeof pattern === 'string');
  const options = { cwd: project.root, absolute: true, ignore: '**/node_modules/**' };
  const included = new Set(globs.length > 0 ? globSync(globs, options) : []);
  const isAsset = (path: string) =>
    ASSET_FILE.test(path) ||
    included.has(path) ||
    project.assetPatterns.some((pattern) => pattern instanceof RegExp && path.search(pattern) >= 0);

  return {
    name: 'assets',
    setup(bundler) {
      bundler.onLoad({ filter: /^/, namespace: 'file' }, async ({ path, suffix, ...request }) => {
        if (request.with.type) return undefined;
        const query = new URLSearchParams(suffix);
        if (query.has('raw'))
          return { contents: `export default ${quote(await readFile(path, 'utf8'))};` };
        if (query.has('url')) return urlModule(path, project);
        if (query.has('worker') || query.has('sharedworker')) {
          return refusal(
            `lockcheck cannot start a web worker (${suffix}). Import the code that the worker runs.`,
          );
        }
        if (query.has('init') && extname(path) === '.wasm') return wasmModule(path);
        if (STYLE_FILE.test(path)) {
          if (!query.has('inline')) return styleModule(path);
          return extname(path) === '.css'
            ? { contents: await readFile(path), loader: 'text' }
            : refusal('lockcheck runs no CSS preprocessor, so it cannot give this text. Use ?raw.');
        }
        if (query.has('inline')) return { contents: await readFile(path), loader: 'dataurl' };
        return isAsset(withSlashes(path)) ? urlModule(path, project) : undefined;
      });
    },
  };
}
