import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureRun, plainGame } from '../../scripts/bench/measure-run.js';

export async function measure(folder: string): Promise<Comparison[]> {
  const short = await measureRun(folder, plainGame(500));
  const long = await measureRun(folder, plainGame(5000));
  return [
    {
      work: 'Peak memory over 5,000 scenarios',
      against: '500 scenarios',
      unit: 'MB in all processes',
      measured: long.peakMegabytes,
      baseline: short.peakMegabytes,
      atMost: 1.2,
    },
  ];
}
