import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { batchesOf } from './batches.js';

const scenariosOf = (settings) =>
  [...batchesOf(settings)].flatMap(({ property, number, firstScenario, endScenario }) =>
    Array.from(
      { length: endScenario - firstScenario },
      (_, at) => `${property} ${number} ${firstScenario + at}`,
    ),
  );

test('shards split a run exactly, into the same batches', async () => {
  const properties = ['a', 'b', 'c'];
  await fc.assert(
    fc.property(fc.nat(900), fc.integer({ min: 1, max: 7 }), (runs, count) => {
      const whole = scenariosOf({ runs, properties });
      const shards = Array.from({ length: count }, (_, at) =>
        scenariosOf({ runs, properties, shard: { index: at + 1, count } }),
      );
      expect(new Set(whole).size).toBe(3 * runs);
      expect(shards.flat().sort()).toEqual(whole.sort());
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('in a long run every shard gets every property', () => {
  const batches = [
    ...batchesOf({ runs: 2000, properties: ['a', 'b', 'c'], shard: { index: 2, count: 3 } }),
  ];
  expect(new Set(batches.map(({ property }) => property)).size).toBe(3);
});
