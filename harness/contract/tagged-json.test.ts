import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromTagged, toTagged } from './tagged-json.js';

const throughText = (value) => fromTagged(JSON.parse(JSON.stringify(toTagged(value))));

test('any plain data survives JSON text', async () => {
  const anything = fc.anything({
    key: fc.oneof(fc.string(), fc.constantFrom('$bigint', '$object', '__proto__')),
    withBigInt: true,
    withDate: true,
    withMap: true,
    withSet: true,
    withTypedArray: true,
  });
  await fc.assert(
    fc.property(anything, (value) => void expect(throughText(value)).toEqual(value)),
    { seed: 1, numRuns: 500 },
  );
});

test('the numbers that JSON loses are kept', () => {
  expect(throughText([-0, NaN, Infinity, -Infinity, 2n ** 70n])).toEqual([
    -0,
    NaN,
    Infinity,
    -Infinity,
    2n ** 70n,
  ]);
});

test.each([
  { $number: '12' },
  { $bigint: '1.5' },
  { $map: [1] },
  { $Function: ['x'] },
  { $Uint8Array: ['1'] },
])('%o is refused', (json) => expect(() => fromTagged(json)).toThrow('is no known value'));

test('nesting has a limit', () => {
  expect(() => fromTagged(JSON.parse('['.repeat(5000) + ']'.repeat(5000)))).toThrow('limit of 100');
});
