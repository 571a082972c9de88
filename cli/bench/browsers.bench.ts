import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureRun, plainGame } from '../../scripts/bench/measure-run.js';

/** Whole runs, with the browser's start. */
export async function measure(folder: string): Promise<Comparison[]> {
  const rateWith = async (...words: string[]) => {
    const { report, cpuSeconds } = await measureRun(folder, [...plainGame(1000), ...words]);
    return report.ticksCompared / cpuSeconds;
  };
  const baseline = await rateWith();
  const comparisons: Comparison[] = [];
  for (const engine of ['chromium', 'firefox']) {
    comparisons.push({
      work: `hash-equality on 200 moving units, with the second peer in ${engine}`,
      against: 'a Node peer',
      unit: 'ticks per CPU-second',
      measured: await rateWith('--engine', engine),
      baseline,
      atLeast: 0.34,
    });
  }
  return comparisons;
}
