import { join } from 'node:path';
import { build } from 'esbuild';
import { REQUIRE_IMPORT, requireFor } from './file-identity.js';

/** Bundles the program that each peer runs into one file, which starts faster than many. */
export async function bundlePeerRuntime(entry: string, folder: string): Promise<string> {
  const outfile = join(folder, 'peer-runtime.mjs');
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    banner: { js: `${REQUIRE_IMPORT} const require = ${requireFor(entry)};` },
    logLevel: 'silent',
  });
  return outfile;
}
