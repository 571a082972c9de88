export const FLOAT_NORMAL_MIN = 1.1754943508222875e-38;
export const DOUBLE_NORMAL_MIN = 2.2250738585072014e-308;
/** A double's smallest subnormal is two to this power. */
export const DOUBLE_EXPONENT_MIN = -1074;

const HIDDEN_BIT = 1n << 52n;
const scratch = new DataView(new ArrayBuffer(8));

/** A zero of the same sign, if the value is smaller in magnitude than the limit. */
export function flushBelow(limit: number, value: number): number {
  return Math.abs(value) < limit ? value * 0 : value;
}

/** The next float away from zero (1) or toward it (-1). Infinity follows the largest float. */
export function stepFloat(value: number, step: number): number {
  scratch.setFloat32(0, value);
  scratch.setUint32(0, scratch.getUint32(0) + step);
  return scratch.getFloat32(0);
}

/** As `stepFloat`, for a double. */
export function stepDouble(value: number, step: number): number {
  scratch.setFloat64(0, value);
  const low = scratch.getUint32(4) + step;
  scratch.setUint32(4, low);
  scratch.setUint32(0, scratch.getUint32(0) + Math.floor(low / 0x1_0000_0000));
  return scratch.getFloat64(0);
}

/** The last 32 bits of a double's significand. */
export function lowWord(value: number): number {
  scratch.setFloat64(0, value);
  return scratch.getUint32(4);
}

/** A finite double as `significand * 2 ** exponent`, both integers. */
export function decompose(value: number): { significand: bigint; exponent: number } {
  scratch.setFloat64(0, Math.abs(value));
  const biased = scratch.getUint16(0) >> 4;
  const fraction = scratch.getBigUint64(0) & (HIDDEN_BIT - 1n);
  const magnitude = biased === 0 ? fraction : fraction | HIDDEN_BIT;
  return {
    significand: value < 0 ? -magnitude : magnitude,
    exponent: Math.max(biased - 1, 0) + DOUBLE_EXPONENT_MIN,
  };
}

/** The reverse of `decompose`, for a magnitude that rounding may have carried up to 2^53. */
export function compose(magnitude: bigint, exponent: number): number {
  const bits = (BigInt(exponent - DOUBLE_EXPONENT_MIN) << 52n) + magnitude;
  if (bits >= 0x7ffn << 52n) return Number.POSITIVE_INFINITY;
  scratch.setBigUint64(0, bits);
  return scratch.getFloat64(0);
}
