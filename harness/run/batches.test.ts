import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { batchesOf } from './batches.js';

const scenariosOf = (settings) =>
  [...batchesOf(settings)].flatMap(({ number, firstScenario, endScenario }) =>
    Array.from(
      { length: endScenario - firstScenario },
      (_, at) => `${number} ${firstScenario + at}`,
    ),
  );

test('shards split a run exactly, into the same batches', async () => {
  await fc.assert(
    fc.property(fc.nat(3000), fc.integer({ min: 1, max: 7 }), (runs, count) => {
      const whole = scenariosOf({ runs });
      const shards = Array.from({ length: count }, (_, at) =>
        scenariosOf({ runs, shard: { index: at + 1, count } }),
      );
      expect(new Set(whole).size).toBe(runs);
      expect(shards.flat().sort()).toEqual(whole.sort());
    }),
    { seed: 1, numRuns: 40 },
  );
});
