import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureProgram } from '../../scripts/bench/measure-program.js';
import { measureRun, plainGame } from '../../scripts/bench/measure-run.js';
import { sized, some } from '../../scripts/bench/size.js';

const BY_HAND = 'build/cli/bench/fixtures/march-by-hand.js';

/** At the default budget, where starting processes weighs most, and at a longer one. */
const RUNS = [
  { how: 'blindly', words: plainGame(200), runs: 200, atLeast: 4 },
  { how: 'blindly', words: plainGame(1000), runs: 1000, atLeast: 4 },
  { how: 'with default settings', words: plainGame(200).slice(0, 1), runs: 200, atLeast: 2 },
];

export async function measure(folder: string): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const { how, words, runs, atLeast } of some(RUNS)) {
    const harness = await measureRun(folder, words);
    const byHand = await measureProgram([BY_HAND, `${sized(runs)}`]);
    comparisons.push({
      work: `200 moving units, ${runs} scenarios played ${how}`,
      against: 'fast-check with JSON.stringify',
      unit: 'ticks per CPU-second',
      measured: harness.report.ticksCompared / harness.cpuSeconds,
      baseline: Number(byHand.output) / byHand.cpuSeconds,
      atLeast,
    });
  }
  return comparisons;
}
