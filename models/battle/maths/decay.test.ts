import { describe, expect, test } from 'vitest';
import { createFloatUnit } from '../../../harness/differences/fp/create-float-unit.js';
import { DOUBLE_NORMAL_MIN, FLOAT_NORMAL_MIN } from '../agents/commands/magnitudes.js';
import { DECAY } from './decay.js';
import { Maths } from './maths.js';

const ieee = createFloatUnit({});
const flushing = createFloatUnit({ ftz: true, daz: true });
const WIDTHS = {
  f32: { normalMin: FLOAT_NORMAL_MIN, ulp: 2 ** -23 },
  f64: { normalMin: DOUBLE_NORMAL_MIN, ulp: 2 ** -52 },
};

/** The operands whose product with `keep` is normal under IEEE 754, and zero when flushing. */
function edgeOperands(width, keep) {
  const { normalMin, ulp } = WIDTHS[width];
  const nearest = ieee[width].round(1 / keep);
  // Products grow with the operand, so only those next to normalMin / keep can be on the edge.
  const operands = [-4, -3, -2, -1, 0, 1, 2, 3, 4].map((n) => (nearest + n * ulp) * normalMin);
  expect(ieee[width].mul(operands[0], keep)).toBeLessThan(normalMin);
  expect(flushing[width].mul(operands[8], keep)).toBeGreaterThan(normalMin);
  return operands.filter(
    (x) => ieee[width].mul(x, keep) >= normalMin && flushing[width].mul(x, keep) === 0,
  );
}

describe.each(['f32', 'f64'])('%s', (width) => {
  test.each(Object.entries(DECAY[width]))('%s has no operand on the flush edge', (_, keep) => {
    expect(keep).toBe(ieee[width].round(keep));
    expect(edgeOperands(width, keep)).toEqual([]);
  });

  test.each([0.5, 0.62])('%s would have one', (keep) => {
    expect(edgeOperands(width, ieee[width].round(keep))).toHaveLength(1);
  });
});

test('a tiny input is dropped, since with a subnormal it would give each peer another sum', () => {
  const subnormal = FLOAT_NORMAL_MIN / 2;
  const keep = DECAY.f32.averageSpeed;
  const raw = (unit) => unit.f32.mulAdd(subnormal, keep, FLOAT_NORMAL_MIN);
  expect(raw(ieee)).toBeGreaterThan(raw(flushing));

  const guarded = (unit) => new Maths(unit).decayFloat(subnormal, keep, FLOAT_NORMAL_MIN);
  expect(guarded(ieee)).toBeLessThan(FLOAT_NORMAL_MIN);
  expect(guarded(flushing)).toBe(0);
});
