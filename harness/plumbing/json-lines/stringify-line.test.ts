import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringifyLine } from './stringify-line.js';

test('plain JSON comes back as it was, on one line', () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary-ascii' }), (value) => {
      const line = stringifyLine(value);
      expect(line).not.toMatch(/[\r\n]/);
      expect(JSON.parse(line)).toEqual(value);
    }),
    { seed: 1 },
  );
});

test.each([
  [[-0, NaN, -Infinity, 2n ** 64n - 1n], '[-0.0,NaN,-Infinity,18446744073709551615]'],
  [{ absent: undefined, list: [undefined] }, '{"list":[null]}'],
  [[new Set('a'), new Map([[1, 2]]), Uint8Array.of(7)], '[["a"],[[1,2]],[7]]'],
])('what JSON lacks is kept: %#', (value, line) => {
  expect(stringifyLine(value)).toBe(line);
});
