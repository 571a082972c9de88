import { existsSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { OnLoadArgs, Plugin } from 'esbuild';
import { IN_BUNDLE, READ_FILE } from './file-identity.js';
import type { Project } from './project.js';
import { PLUGINS_OWN } from './resolve-imports.js';
import { SCRIPT_FILE } from './scripts.js';

/** One that exports nothing. Compiling it could take seconds, and would change no match. */
const PLAIN_STYLE = /(?<!\.module)\.(css|less|sass|scss|styl|pcss)$/;
/** Every bundler gives a URL for these, so a project without Vite may import them too. */
const MEDIA_FILE = /\.(png|jpe?g|gif|svg|webp|avif|mp4|webm|ogg|mp3|wav|woff2?|ttf|otf)$/i;

const quote = JSON.stringify;

/** Lets `fetch` read the file by each URL that its module has for it. */
function served(code: string, file: string): string {
  // Version 4 of Vite escapes nothing.
  const names = [encodeURI(basename(file)), basename(file)];
  const urls = [...code.matchAll(/"(\/[^"\\]*)"/g)]
    .map(([, url]) => url)
    .filter((url) => names.some((name) => url.split('?')[0].endsWith(name)));
  if (urls.length === 0) return code;
  const files = Object.fromEntries(urls.map((url) => [url, pathToFileURL(file)]));
  return `import { serveFiles as $$serve } from ${quote(IN_BUNDLE)}; $$serve(${READ_FILE}, ${quote(files)}); ${code}`;
}

async function codeOf(request: OnLoadArgs, project: Project): Promise<string | undefined> {
  const { path, suffix, namespace, pluginData } = request;
  const id = namespace === PLUGINS_OWN ? pluginData.id : path + suffix;
  const isJson = id.endsWith('.json') && namespace === 'file';
  // Vite makes an ES module of it, which is not what `require` gives.
  if (isJson && (pluginData?.isRequire || !project.isVites(path))) return undefined;
  if (request.with.type || (SCRIPT_FILE.test(id) && namespace === 'file')) return undefined;
  if (PLAIN_STYLE.test(id) && !id.includes('?')) return 'export {};';
  if (/[?&](shared)?worker\b/.test(suffix)) {
    throw new Error(`lockcheck cannot start a web worker. Import the code that the worker runs.`);
  }
  if (!project.usesVite && !suffix && MEDIA_FILE.test(path)) {
    const url = encodeURI(`/${relative(project.home, path).replaceAll(sep, '/')}`);
    return served(`export default ${quote(url)};`, path);
  }
  const vite = await project.startVite(`The import of ${basename(id)}`);
  const code = await vite.compile(id);
  if (code === undefined) return undefined;
  const env = code.includes('import.meta.env') ? `import.meta.env = ${vite.envCode}; ` : '';
  const file = existsSync(path) ? path : join(vite.config.publicDir, id.split('?')[0]);
  return env + served(code, file);
}

/** Loads all that is no plain script: assets, imports with a query, and plugins' own modules. */
export function assets(project: Project): Plugin {
  const load = async (request: OnLoadArgs) => {
    const { path, namespace, pluginData } = request;
    if (namespace === 'file') project.asked.add(path);
    const contents = await codeOf(request, project);
    const resolveDir = namespace === 'file' ? undefined : project.home;
    return contents === undefined ? undefined : { contents, resolveDir, pluginData };
  };
  return {
    name: 'assets',
    setup(bundler) {
      for (const namespace of ['file', PLUGINS_OWN])
        bundler.onLoad({ filter: /^/, namespace }, (request) =>
          // With no place of its own, an error gets that of the import.
          load(request).catch(({ message }) => ({ errors: [{ text: message }] })),
        );
    },
  };
}
