import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { misfitOfValue } from './argument-shapes.js';

const order = fc.record(
  {
    power: fc.nat(9),
    at: fc.record({ x: fc.nat(9), y: fc.nat(9) }).map((point) => point),
    path: fc.array(fc.record({ step: fc.nat(3) })),
    target: fc.option(fc.string()),
    stock: fc.dictionary(fc.string(), fc.nat()),
    note: fc.string(),
  },
  { requiredKeys: ['power', 'at', 'path', 'target', 'stock'] },
);
const FITTING = {
  power: 3,
  at: { x: 1, y: 2 },
  path: [{ step: 1 }],
  target: null,
  stock: { wood: 1 },
};
const { power: _, ...POWERLESS } = FITTING;

test.each([
  ['as it was', FITTING],
  ['out of range', { ...FITTING, power: -70.5 }],
  ['with an optional key', { ...FITTING, note: 'x', target: 'tower' }],
])('a value %s fits', (_, value) => {
  expect(misfitOfValue(order, value, 'args')).toBeUndefined();
});

test.each([
  [{ ...POWERLESS, draw: 3 }, /args has the key draw, where there are now .*power/],
  [POWERLESS, /args lacks the key power/],
  [{ ...FITTING, power: '3' }, /args\.power is string, not number/],
  [{ ...FITTING, at: [1, 2] }, /args\.at is array, not object/],
  [{ ...FITTING, at: { x: 1, z: 2 } }, /args\.at has the key z/],
  [{ ...FITTING, path: [{ step: 1 }, { stride: 1 }] }, /args\.path\.1 has the key stride/],
  [undefined, /args is undefined, not object/],
])('other keys or types do not (%#)', (value, reason) => {
  expect(misfitOfValue(order, value, 'args')).toMatch(reason);
});

test('whatever an arbitrary gives fits it', () => {
  const variants = fc
    .oneof(order, fc.record({ kind: fc.constant('wait') }), fc.jsonValue({ maxDepth: 2 }))
    .map((value) => value);
  for (const arbitrary of [order, variants]) {
    const misfits = fc
      .sample(arbitrary, { seed: 2, numRuns: 300 })
      .map((value) => misfitOfValue(arbitrary, value, 'args'));
    expect(misfits.filter(Boolean)).toEqual([]);
  }
});
