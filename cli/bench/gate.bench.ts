import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureProgram } from '../../scripts/bench/measure-program.js';
import { LOCKCHECK } from '../../scripts/bench/measure-run.js';

/** The commands of `npm run gate`. */
export async function measure(): Promise<Comparison[]> {
  const audit = await measureProgram([LOCKCHECK, 'audit', 'battle']);
  const run = await measureProgram([LOCKCHECK, 'run', 'battle', 'terrain', '--seed', '1']);
  return [
    {
      work: `The gate, in ${(audit.cpuSeconds + run.cpuSeconds).toFixed(0)} CPU-seconds`,
      against: 'a minute',
      unit: 'seconds on two cores',
      measured: audit.wallSeconds + run.wallSeconds,
      baseline: 60,
      atMost: 1,
    },
  ];
}
