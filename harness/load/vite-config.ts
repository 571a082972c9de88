import { readFile } from 'node:fs/promises';
import { dirname, extname, isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin, transform } from 'esbuild';
import { resolve } from 'import-meta-resolve';
import { REQUIRE_IMPORT, requireFor } from './file-identity.js';
import { quietly } from './quietly.js';

export interface Alias {
  find: string | RegExp;
  replacement: string;
}

/** The settings that change what a module imports or reads. */
export interface ViteConfig {
  root?: string;
  base?: string;
  mode?: string;
  publicDir?: string | false;
  envDir?: string | false;
  envPrefix?: string | string[];
  assetsInclude?: string | RegExp | (string | RegExp)[];
  define?: Record<string, unknown>;
  resolve?: { alias?: Alias[] | Record<string, string> };
  test?: { alias?: Alias[] | Record<string, string> };
}

/** As Vite loads a config: its own files are bundled, and Node loads the packages. */
const asViteLoadsIt: Plugin = {
  name: 'vite-config',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind, importer }) => {
      if (isAbsolute(path)) return undefined;
      const isRequired = kind === 'require-call';
      return {
        path: isRequired ? path : resolve(path, pathToFileURL(importer).href),
        external: true,
      };
    });
    bundler.onLoad({ filter: /\.[cm]?[jt]s$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path), {
        loader: extname(path).endsWith('ts') ? 'ts' : 'js',
        define: {
          __dirname: JSON.stringify(dirname(path)),
          __filename: JSON.stringify(path),
          'import.meta.dirname': JSON.stringify(dirname(path)),
          'import.meta.filename': JSON.stringify(path),
          'import.meta.url': JSON.stringify(pathToFileURL(path).href),
        },
      });
      return { contents: code };
    });
  },
};

/** Runs a config file, but none of its plugins. */
export async function readViteConfig(
  path: string,
  mode: string,
  outfile: string,
): Promise<ViteConfig> {
  await build({
    entryPoints: [path],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: { js: `${REQUIRE_IMPORT} const require = ${requireFor(path)};` },
    plugins: [asViteLoadsIt],
    logLevel: 'silent',
  });
  return quietly(async () => {
    const { default: config } = await import(pathToFileURL(outfile).href);
    const command = mode === 'production' ? 'build' : 'serve';
    const context = { command, mode, isSsrBuild: false, isPreview: false };
    return { ...(await (typeof config === 'function' ? config(context) : config)) };
  });
}
