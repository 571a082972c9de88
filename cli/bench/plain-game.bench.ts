import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureProgram } from '../../scripts/bench/measure-program.js';
import { measureRun, plainGame } from '../../scripts/bench/measure-run.js';

const BY_HAND = 'build/cli/bench/fixtures/march-by-hand.js';

/** At the default budget, where starting processes weighs most, and at a longer one. */
export async function measure(folder: string): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const runs of [200, 1000]) {
    const harness = await measureRun(folder, plainGame(runs));
    const byHand = await measureProgram([BY_HAND, `${runs}`]);
    comparisons.push({
      work: `hash-equality on 200 moving units, ${runs} scenarios`,
      against: 'fast-check with JSON.stringify',
      unit: 'ticks per CPU-second',
      measured: harness.report.ticksCompared / harness.cpuSeconds,
      baseline: Number(byHand.output) / byHand.cpuSeconds,
      atLeast: runs === 200 ? 3 : 5,
    });
  }
  return comparisons;
}
