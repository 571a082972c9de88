import { compose, DOUBLE_EXPONENT_MIN } from './float-bits.js';
import { FTZ, TOWARD_ZERO } from './float-mode.js';
import { exactMulAdd, isModerate, productError, sumError, sumToOdd } from './rounding-error.js';

const PRECISION_BITS = 53;

/** `a * b + c` rounded once, for finite doubles with neither factor zero. */
export function fuseDoubles(a: number, b: number, c: number, flags: number): number {
  const towardZero = (flags & TOWARD_ZERO) !== 0;
  if (!towardZero && isModerate(a) && isModerate(b) && (c === 0 || isModerate(c))) {
    // Boldo and Melquiond's emulation, which is many times faster than the integers below.
    return a * b + c + sumToOdd(sumError(a * b, c), productError(a, b));
  }

  const { significand, exponent } = exactMulAdd(a, b, c);
  if (significand === 0n) return 0;
  const sign = significand < 0n ? -1 : 1;
  const magnitude = significand < 0n ? -significand : significand;

  // The processor decides whether to flush as if the exponent had no lower limit.
  const unlimitedPlace = exponent + bitLength(magnitude) - PRECISION_BITS;
  const place = Math.max(unlimitedPlace, DOUBLE_EXPONENT_MIN);
  if (flags & FTZ && unlimitedPlace < place) {
    const unlimited = dropBits(magnitude, unlimitedPlace - exponent, towardZero);
    if (unlimitedPlace + bitLength(unlimited) - PRECISION_BITS < place) return sign * 0;
  }
  const rounded = compose(dropBits(magnitude, place - exponent, towardZero), place);
  return sign * (towardZero ? Math.min(rounded, Number.MAX_VALUE) : rounded);
}

function bitLength(magnitude: bigint): number {
  const digits = magnitude.toString(16);
  return digits.length * 4 + 28 - Math.clz32(Number.parseInt(digits.charAt(0), 16));
}

function dropBits(magnitude: bigint, count: number, towardZero: boolean): bigint {
  const shift = BigInt(count);
  const kept = magnitude >> shift;
  if (towardZero || count <= 0) return kept;
  const lost = magnitude - (kept << shift);
  const half = 1n << (shift - 1n);
  return lost > half || (lost === half && kept & 1n) ? kept + 1n : kept;
}
