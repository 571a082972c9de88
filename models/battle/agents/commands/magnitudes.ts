// From 1, a float would need hundreds of ticks to decay to a subnormal, and a double thousands. So
// commands set magnitudes of every order, many just above the smallest normal. fast-check draws
// evenly from the bit patterns in a range, and so evenly from its exponents.
import * as fc from 'fast-check';

export const FLOAT_NORMAL_MIN = 1.1754943508222875e-38;
export const DOUBLE_NORMAL_MIN = 2.2250738585072014e-308;
const NEAR_FACTOR = 1024;

function magnitudes(within: typeof fc.double, min: number, max: number): fc.Arbitrary<number> {
  return fc.oneof(
    within({ min, max, noNaN: true }),
    within({ min, max: min * NEAR_FACTOR, noNaN: true }),
  );
}

export const floatMagnitude = magnitudes(fc.float, FLOAT_NORMAL_MIN, 4);
export const doubleMagnitude = magnitudes(fc.double, DOUBLE_NORMAL_MIN, 4);
