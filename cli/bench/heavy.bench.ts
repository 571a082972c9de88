import estuary from '../../models/examples/deep/estuary.js';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { timeToFailure } from '../../scripts/bench/measure-run.js';
import { some } from '../../scripts/bench/size.js';
import { againstBare } from './fixtures/against-bare.js';

const GAME = 'models/examples/deep/estuary.ts';

export async function measure(folder: string): Promise<Comparison[]> {
  const comparisons: Comparison[] = [
    {
      work: 'A game with a cyclic state and a map of 1 MB, played blindly',
      against: 'the same two games stepped bare',
      ...(await againstBare(folder, GAME)),
      atMost: 2,
    },
  ];
  for (const defect of some(Object.keys(estuary.defects ?? {}), 0)) {
    comparisons.push({
      work: `A default run, to the first failure of ${defect}`,
      against: 'two minutes',
      unit: 'CPU-seconds',
      measured: await timeToFailure([GAME, '--defect', defect], 1),
      baseline: 120,
      atMost: 1,
    });
  }
  return comparisons;
}
