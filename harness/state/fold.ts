const FLOAT_EXPONENT = 0x7f800000;
const FLOAT_FRACTION = 0x007fffff;
const FLOAT_NAN = 0x7fc00000;
/** In a double's high word. */
export const DOUBLE_EXPONENT = 0x7ff00000;
export const DOUBLE_NAN = 0x7ff80000;
const DOUBLE_MIN_NORMAL = 2 ** -1022;

/** The bits of a float, with −0 and subnormals as 0 and every NaN alike. */
export function foldFloatBits(bits: number): number {
  const exponent = bits & FLOAT_EXPONENT;
  if (exponent === 0) return 0;
  return exponent === FLOAT_EXPONENT && (bits & FLOAT_FRACTION) !== 0 ? FLOAT_NAN : bits;
}

/** A double, with −0 and subnormals as 0. */
export function foldDouble(value: number): number {
  return Math.abs(value) < DOUBLE_MIN_NORMAL ? 0 : value;
}
