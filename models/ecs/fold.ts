import type { HashPlan } from './hash-plan.js';

const FLOAT_EXPONENT = 0x7f800000;
const FLOAT_NAN = 0x7fc00000;
const DOUBLE_EXPONENT = 0x7ff00000;
const DOUBLE_NAN = 0x7ff80000;

/** Copies a record's floats and doubles into `plan.words`. */
export type FloatFold = (record: Int32Array, plan: HashPlan) => void;

/**
 * The canonical fold: −0 and subnormals become +0, and every NaN the same NaN. It works on the
 * bits, so that it does not itself depend on a floating-point mode.
 */
export const foldFloats: FloatFold = (record, { f32, f64, words }) => {
  for (let pair = 0; pair < f32.length; pair += 2) {
    let bits = record[f32[pair]];
    const exponent = bits & FLOAT_EXPONENT;
    if (exponent === 0) bits = 0;
    else if (exponent === FLOAT_EXPONENT && bits << 9 !== 0) bits = FLOAT_NAN;
    words[f32[pair + 1]] = bits;
  }
  for (let pair = 0; pair < f64.length; pair += 2) {
    const from = f64[pair];
    let low = record[from];
    let high = record[from + 1];
    const exponent = high & DOUBLE_EXPONENT;
    if (exponent === 0) {
      low = 0;
      high = 0;
    } else if (exponent === DOUBLE_EXPONENT && ((high << 12) | low) !== 0) {
      low = 0;
      high = DOUBLE_NAN;
    }
    const to = f64[pair + 1];
    words[to] = low;
    words[to + 1] = high;
  }
};
