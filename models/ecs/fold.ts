import type { HashPlan } from './hash-plan.js';

const FLOAT_EXPONENT = 0x7f800000;
const FLOAT_NAN = 0x7fc00000;
const DOUBLE_EXPONENT = 0x7ff00000;
const DOUBLE_NAN = 0x7ff80000;

/** Rewrites the floats and doubles in the copy of one entity that begins at `start`. */
export type FloatFold = (words: Int32Array, start: number, plan: HashPlan) => void;

/**
 * The canonical fold: −0 and subnormals become +0, and every NaN the same NaN. It works on the
 * bits, so that it does not itself depend on a floating-point mode.
 */
export const foldFloats: FloatFold = (words, start, { f32, f64 }) => {
  for (let index = 0; index < f32.length; index++) {
    const at = (start + f32[index]) | 0;
    const bits = words[at];
    const exponent = bits & FLOAT_EXPONENT;
    if (exponent === 0) words[at] = 0;
    else if (exponent === FLOAT_EXPONENT && bits << 9 !== 0) words[at] = FLOAT_NAN;
  }
  for (let index = 0; index < f64.length; index++) {
    const low = (start + f64[index]) | 0;
    const high = (low + 1) | 0;
    const exponent = words[high] & DOUBLE_EXPONENT;
    if (exponent === 0) {
      words[low] = 0;
      words[high] = 0;
    } else if (exponent === DOUBLE_EXPONENT && ((words[high] << 12) | words[low]) !== 0) {
      words[low] = 0;
      words[high] = DOUBLE_NAN;
    }
  }
};
