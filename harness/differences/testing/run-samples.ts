import { fileURLToPath } from 'node:url';
import { bundleSubject } from '../../load/bundle-subject.js';
import { type ProbeRequest, runProbes, scratchFolder, valuesOf } from './run-probes.js';

const bundle = await bundleSubject(
  fileURLToPath(new URL('../fixtures/samples.js', import.meta.url)),
  scratchFolder,
);

export async function runSamples(
  options: Partial<ProbeRequest> = {},
  engine = process.execPath,
): Promise<Record<string, unknown>> {
  return valuesOf(await runProbes(engine, bundle, options));
}
