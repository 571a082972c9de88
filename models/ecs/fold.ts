import type { HashPlan } from './hash-plan.js';

const FLOAT_EXPONENT = 0x7f800000;
const FLOAT_NAN = 0x7fc00000;
const DOUBLE_EXPONENT = 0x7ff00000;
const DOUBLE_NAN = 0x7ff80000;

/** Rewrites the floats and doubles in copies of entities, which lie from `start` to `end`. */
export type FloatFold = (words: Int32Array, start: number, end: number, plan: HashPlan) => void;

/**
 * The canonical fold: −0 and subnormals become +0, and every NaN the same NaN. It works on the
 * bits, so that it does not itself depend on a floating-point mode. It takes one field at a time,
 * since a field that is zero in one entity mostly is in the next, and the branch is predicted.
 */
export const foldFloats: FloatFold = (words, start, end, { f32, f64, words: stride }) => {
  for (let index = 0; index < f32.length; index++) {
    for (let at = start + f32[index]; at < end; at = (at + stride) | 0) {
      const bits = words[at];
      const exponent = bits & FLOAT_EXPONENT;
      if (exponent === 0) words[at] = 0;
      else if (exponent === FLOAT_EXPONENT && bits << 9 !== 0) words[at] = FLOAT_NAN;
    }
  }
  for (let index = 0; index < f64.length; index++) {
    for (let low = start + f64[index]; low < end; low = (low + stride) | 0) {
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
  }
};
