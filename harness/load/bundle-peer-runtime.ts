import { join } from 'node:path';
import { build } from 'esbuild';
import { REQUIRE_IMPORT, requireFor } from './file-identity.js';

/**
 * Bundles the program that each peer runs into one file, which starts faster than many.
 *
 * @param format CommonJS starts faster still, but cannot await at its top level.
 */
export async function bundlePeerRuntime(
  entry: string,
  folder: string,
  format: 'esm' | 'cjs' = 'esm',
): Promise<string> {
  const outfile = join(folder, `peer-runtime.${format === 'esm' ? 'mjs' : 'cjs'}`);
  const asModule = `${REQUIRE_IMPORT} const require = ${requireFor(entry)};`;
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: 'node',
    format,
    target: 'node20.19',
    banner: { js: format === 'esm' ? asModule : "'use strict';" },
    logLevel: 'silent',
  });
  return outfile;
}
