import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LINE_DEPTH_MAX, parseLine } from './parse-line.js';

test('every 64-bit integer keeps its bits', () => {
  const integers = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 64n - 1n });
  fc.assert(
    fc.property(integers, (integer) => BigInt(parseLine(`[${integer}]`)[0]) === integer),
    { seed: 1, numRuns: 1000 },
  );
});

test('strings stay as they are, whatever they look like', () => {
  const unit = fc.constantFrom('"', '\\', ' nan', ':inf', ',12345678901234567890', 'é');
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const quoted = JSON.stringify(text);
      expect(parseLine(`[{${quoted}:${quoted}},NaN]`)).toEqual([{ [text]: text }, Number.NaN]);
    }),
    { seed: 1 },
  );
});

test.each([
  ['[nan,-nan,NaN,inf,-inf,-Infinity]', [NaN, NaN, NaN, Infinity, -Infinity, -Infinity]],
  ['[-0,0.12345678901234568,1234567890123456.5]', [-0, 0.12345678901234568, 1234567890123456.5]],
  ['[1000000000000000,1e18,1000000000000000000]', [1e15, 10n ** 18n, 10n ** 18n]],
  ['[1e21,1000000000000000000000,-nan(ind)]', [1e21, 1e21, NaN]],
  ['{"$f32":[0.1,"0x00000001",-inf]}', Float32Array.of(0.1, 2 ** -149, -Infinity)],
  ['{"$f64":"0xBFF0000000000000"}', Float64Array.of(-1)],
  ['{"$f32":1,"other":2}', { $f32: 1, other: 2 }],
])('%s', (text, value) => {
  expect(parseLine(text)).toEqual(value);
});

test('a key named __proto__ is a key', () => {
  expect(Object.entries(parseLine('{"__proto__":[1]}'))).toEqual([['__proto__', [1]]]);
});

test.each([
  ['[NaN,18446744073709551615 1]', 'position 26'],
  ['{"$f32":"1.5"}', 'neither a number nor bits'],
  [`[${'9'.repeat(401)}]`, 'limit of 400 digits'],
])('a mistake is named: %#', (text, cause) => {
  expect(() => parseLine(text)).toThrow(cause);
});

test('nesting has a limit', () => {
  const nested = (depth) => `{"state":${'['.repeat(depth)}${']'.repeat(depth)}}`;
  expect(parseLine(nested(LINE_DEPTH_MAX))).toHaveProperty('state');
  for (const depth of [LINE_DEPTH_MAX + 1, 200_000]) {
    expect(() => parseLine(nested(depth))).toThrow(`limit of ${LINE_DEPTH_MAX} levels`);
  }
});
