import { decompose, lowWord } from './float-bits.js';
import { compareProduct } from './rounding-error.js';

// Taken now: a peer replaces these later, and its changes must not be applied twice.
const { atan2, cos, exp, pow, sin } = Math;

export interface MathsFunction {
  evaluate(a: number, b: number): number;
  /** Whether every library gives this result, beyond those that are 0, ±1 or not finite. */
  isExact(a: number, b: number, result: number): boolean;
}

export const MATHS_LIBRARY = {
  sin: { evaluate: sin, isExact: (angle, _, result) => result === angle },
  cos: { evaluate: cos, isExact: () => false },
  exp: { evaluate: exp, isExact: () => false },
  // The axes and the infinities have results that the standards prescribe.
  atan2: { evaluate: atan2, isExact: (y, x) => y === 0 || x === 0 || !Number.isFinite(y + x) },
  pow: { evaluate: pow, isExact: isExactPower },
} satisfies Record<string, MathsFunction>;

/** How the other library's result differs, in last places: -1, 0 or 1. Even, so sin stays odd. */
export function lastPlaceError(result: number): number {
  const mixed = Math.imul(lowWord(result) ^ lowWord(result / 3), 0x9e37_79b1) >>> 30;
  return mixed < 2 ? 0 : 2 * mixed - 5;
}

/** Whether a double holds the power exactly, range aside. */
function isExactPower(base: number, exponent: number): boolean {
  if (base === 1) return true;
  if (!Number.isInteger(exponent)) {
    const root = Math.sqrt(base);
    return compareProduct(root, root, base) === 0 && isExactPower(root, exponent * 2);
  }
  const { significand } = decompose(Math.abs(base));
  const odd = significand / (significand & -significand);
  return odd === 1n || (exponent > 0 && exponent < 53 && odd ** BigInt(exponent) < 1n << 53n);
}
