import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureRun, plainGame } from '../../scripts/bench/measure-run.js';

/** With no `--workers`, so that the default is what is measured. */
export async function measure(folder: string): Promise<Comparison[]> {
  const rateOn = async (cores: string) => {
    const { report, wallSeconds } = await measureRun(folder, plainGame(2000), cores);
    return report.runs / wallSeconds;
  };
  return [
    {
      work: 'Two cores',
      against: 'one core',
      unit: 'scenarios per second',
      measured: await rateOn('0,1'),
      baseline: await rateOn('0'),
      atLeast: 1.7,
    },
  ];
}
