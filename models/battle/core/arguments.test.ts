import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withOverrides } from './arguments.js';

const args = withOverrides({ id: fc.nat(9) }, { a: fc.nat(9), b: fc.nat(9), c: fc.nat(9) });

test('each override is there now and then, and mostly not', () => {
  const samples = fc.sample(args, { seed: 1, numRuns: 400 });
  expect(samples.every((sample) => 'id' in sample)).toBe(true);
  const share = samples.filter((sample) => 'b' in sample).length / samples.length;
  expect(share).toBeGreaterThan(0.1);
  expect(share).toBeLessThan(0.4);
});

test('stored arguments shrink to the overrides that a failure needs', () => {
  const stored = JSON.parse('{ "id": 7, "a": 3, "b": 9, "c": 5 }');
  const { counterexample } = fc.check(
    fc.property(args, ({ b = 0 }) => b < 4),
    { seed: 1, examples: [[stored]] },
  );
  expect(counterexample).toEqual([{ id: 0, b: 4 }]);
});
