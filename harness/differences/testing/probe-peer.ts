// A stand-in for a peer: installs an environment, then calls each probe that a bundle exports.
import { pathToFileURL } from 'node:url';
import { installEnvironment } from '../environment.js';
import { nodeHost } from '../node-host.js';
import type { ProbeRequest, ProbeResult } from './run-probes.js';

const { bundlePath, differences, settings, moment, draws }: ProbeRequest = JSON.parse(
  process.argv[2],
);
const environment = installEnvironment({ differences, settings, traceCallSites: true }, nodeHost());
environment.startImport();
environment.setInSubject(true);
const probes: Record<string, () => unknown> = (await import(pathToFileURL(bundlePath).href))
  .default;

const results: Record<string, ProbeResult> = {};
const record = (name: string, value: unknown) => {
  results[name] = {
    value,
    effects: environment.takeEffects(),
    callSites: environment.takeCallSites(),
    doubts: environment.takeDoubts(),
    hasReordered: environment.hasReordered,
  };
};
record('import', null);
for (const [name, probe] of Object.entries(probes)) {
  environment.startMatch(moment[0], draws);
  environment.enter(moment[1], moment[2]);
  try {
    record(name, await probe());
  } catch (error) {
    record(name, { threw: String(error) });
  }
}
environment.setInSubject(false);
console.log(
  JSON.stringify(results, (_, value) => (typeof value === 'bigint' ? `${value}n` : value)),
);
