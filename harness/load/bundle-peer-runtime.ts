import { join } from 'node:path';
import { build } from 'esbuild';
import { FOR_NODE } from './compile.js';
import { bannerFor } from './file-identity.js';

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
  const banner = { js: format === 'esm' ? bannerFor(entry) : "'use strict';" };
  await build({ ...FOR_NODE, entryPoints: [entry], outfile, bundle: true, format, banner });
  return outfile;
}
