import type { Comparison } from '../../scripts/bench/comparison.js';
import { againstBare } from './fixtures/against-bare.js';

export async function measure(folder: string): Promise<Comparison[]> {
  return [
    {
      work: 'Rapier with 200 bodies under the harness',
      against: 'the same two worlds stepped bare',
      ...(await againstBare(folder, 'cli/bench/fixtures/rapier-200.ts')),
      atMost: 2,
    },
  ];
}
