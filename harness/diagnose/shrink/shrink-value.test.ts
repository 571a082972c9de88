import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { shrinkValue } from './shrink-value.js';

async function shrunk(arbitrary, start, fails) {
  const tried = [];
  let best = start;
  await shrinkValue(arbitrary, start, async (value) => {
    tried.push(value);
    if (fails(value)) best = value;
    return fails(value);
  });
  return { best, tried };
}

test('a whole number ends on the exact edge, and the other fields at their simplest', async () => {
  const keys = [...'abcdefghijklmnopqrstuvwxyz'];
  const arbitrary = fc.record(
    Object.fromEntries(keys.map((key) => [key, fc.integer({ min: 3, max: 9999 })])),
  );
  const start = Object.fromEntries(keys.map((key) => [key, 9000]));
  const { best, tried } = await shrunk(arbitrary, start, ({ k }) => k >= 1234);
  expect(best).toEqual(Object.fromEntries(keys.map((key) => [key, key === 'k' ? 1234 : 3])));
  expect(tried.length).toBeLessThan(2 * keys.length);
});

test('every candidate lies within the arbitrary', async () => {
  const arbitrary = fc.record(
    {
      speed: fc.double({ min: 0.3, max: 0.45, noNaN: true }),
      odd: fc.nat().filter((value) => value % 2 === 1),
      extra: fc.string(),
    },
    { requiredKeys: ['speed', 'odd'] },
  );
  const { best, tried } = await shrunk(
    arbitrary,
    { speed: 0.4321987, odd: 77, extra: 'x' },
    ({ speed }) => speed > 0.42,
  );
  expect(tried.filter((value) => !arbitrary.canShrinkWithoutContext(value))).toEqual([]);
  expect(best).toEqual({ speed: 0.43, odd: expect.any(Number) });
});

test('a value that fast-check cannot recognise is left alone', async () => {
  expect(
    await shrunk(
      fc.nat().map((value) => 2 * value),
      10,
      () => true,
    ),
  ).toEqual({ best: 10, tried: [] });
});

test('the last item of a list that may not be empty is dropped too', async () => {
  const arbitrary = fc.record({ items: fc.array(fc.nat(), { minLength: 1 }) });
  const { best } = await shrunk(arbitrary, { items: [9, 0] }, ({ items }) => items[0] === 9);
  expect(best).toEqual({ items: [9] });
});
