import { type DifferenceDefinition, disguise, type ShimContext, setMember } from './shim.js';

/** `Symbol.for` this is the global through which a bundle's `**` reaches the `libm` shim. */
export const POWER_HOOK = 'lockcheck.power';

/** Whether engines agree on this result, although it does not look exact. */
type IsAgreed = (result: number, x: number, y: number) => boolean;

const { abs, fround, log, log2, max, round, sqrt } = Math;
const SIGNIFICAND_BITS = 53;
/** A rounded result ends in 27 zero bits once in 134 million times; an exact one nearly always. */
const TAIL_MASK = 2 ** 27 - 1;
/** Above this, too many rounded results are whole by chance. */
const WHOLE_MAX = 2 ** 40;
/** Below this, a number has so few bits that every engine rounds it alike. */
const TINY = 2 ** -1050;
/** Engines compute these powers with one correctly rounded operation. */
const SIMPLE_EXPONENTS = [1, 2, 0.5];
/** A multiple of the roots that people take. */
const ROOTS = 630;

const bits = new DataView(new ArrayBuffer(8));

function looksExact(value: number): boolean {
  if (!Number.isFinite(value) || (Number.isInteger(value) && abs(value) < WHOLE_MAX)) return true;
  bits.setFloat64(0, value);
  return (bits.getUint32(4) & TAIL_MASK) === 0 || abs(value) < TINY;
}

/** Keeps the sign and the exponent, and so each function's symmetry and range. */
function flipLastBit(value: number): number {
  bits.setFloat64(0, value);
  bits.setUint8(7, bits.getUint8(7) ^ 1);
  return bits.getFloat64(0);
}

/** The odd integer that a finite, non-zero value is a power of two times. */
function oddPart(value: number): number {
  bits.setFloat64(0, value);
  const high = (bits.getUint32(0) & 0xfffff) + 0x100000;
  const low = bits.getUint32(4);
  return low === 0 ? high / (high & -high) : (high * 2 ** 32 + low) / ((low & -low) >>> 0);
}

const never: IsAgreed = () => false;
const isArgument: IsAgreed = (result, x) => result === x;
const isCompassPoint: IsAgreed = (result, x) =>
  result === x || Number.isInteger(result / (Math.PI / 4));
const isExactPower: IsAgreed = (_, base, exponent) =>
  SIMPLE_EXPONENTS.includes(exponent) ||
  (Number.isInteger(exponent) &&
    (exponent > 0 ? exponent * log2(oddPart(base)) <= SIGNIFICAND_BITS : oddPart(base) === 1));

/**
 * `216 ** (1 / 3)` is 6 on Node 20 only. The exponent is a little less than a third, and other
 * engines give the correctly rounded 5.999999999999999.
 */
function roundedRoot(result: number, base: number, exponent: number): number {
  if (looksExact(exponent) || !(base > 0) || !Number.isFinite(base * result)) return result;
  const high = fround(exponent);
  const excess = (high * ROOTS - round(exponent * ROOTS) + (exponent - high) * ROOTS) / ROOTS;
  return abs(excess) < Number.EPSILON ? result + result * excess * log(base) : result;
}

/** Even whole lengths differ: `Math.hypot(20, 99)` is 101 in Firefox, and a little less in V8. */
function otherLength(result: number, sides: number[]): number {
  let [sumOfSquares, longest] = [0, 0];
  for (const side of sides) {
    sumOfSquares += side * side;
    longest = max(longest, abs(side));
  }
  if (sumOfSquares === longest * longest || !Number.isFinite(sumOfSquares)) return result;
  const length = sqrt(sumOfSquares);
  return looksExact(length) && length * length === sumOfSquares ? length : flipLastBit(result);
}

/** With `hypot` and `pow`, every function of `Math` whose result the language leaves to the engine. */
const APPROXIMATED: Record<string, IsAgreed> = {
  acos: isCompassPoint,
  acosh: never,
  asin: isCompassPoint,
  asinh: isArgument,
  atan: isCompassPoint,
  atan2: isCompassPoint,
  atanh: isArgument,
  cbrt: never,
  cos: never,
  cosh: never,
  exp: never,
  expm1: isArgument,
  // Libraries count bits with `Math.log(n) / Math.LN2`.
  log: (_, x) => oddPart(x) === 1,
  log10: never,
  log1p: isArgument,
  log2: never,
  sin: isArgument,
  sinh: isArgument,
  tan: isArgument,
  tanh: (_, x) => abs(x) < 2 ** -55,
};

/** Changes the last bit of every inexact result of `Math.sin` and its kin, and of `**`. */
function installLibm({ differs, isOn, note }: ShimContext): undefined {
  if (!differs) return;
  const give = (builtIn: string, result: number, other: number) => {
    if (!isOn()) return result;
    if (!Object.is(other, result)) note(builtIn);
    return other;
  };
  const power = (builtIn: string, result: number, base: number, exponent: number) => {
    if (looksExact(result)) return give(builtIn, result, roundedRoot(result, base, exponent));
    return isExactPower(result, base, exponent)
      ? result
      : give(builtIn, result, flipLastBit(result));
  };

  for (const [name, isAgreed] of Object.entries(APPROXIMATED)) {
    const builtIn = `Math.${name}`;
    const real: (x: number, y: number) => number = Reflect.get(Math, name);
    const isBinary = real.length === 2;
    // These are hot, so they take no list of arguments as other shims do.
    const shim = (first: number, second: number) => {
      const x = +first;
      const y = isBinary ? +second : 0;
      const result = real(x, y);
      if (!isOn() || looksExact(result) || isAgreed(result, x, y)) return result;
      note(builtIn);
      return flipLastBit(result);
    };
    setMember(Math, name, disguise(shim, real));
  }

  const { hypot, pow } = Math;
  const hypotShim = (...sides: number[]) => {
    const result = hypot(...sides);
    return give('Math.hypot', result, otherLength(result, sides));
  };
  setMember(Math, 'hypot', disguise(hypotShim, hypot));
  const powShim = (base: number, exponent: number) =>
    power('Math.pow', pow(base, exponent), +base, +exponent);
  setMember(Math, 'pow', disguise(powShim, pow));
  setMember(globalThis, Symbol.for(POWER_HOOK), (base: number, exponent: number) => {
    const result: number | bigint = base ** exponent;
    if (typeof result === 'bigint' || exponent === 2) return result;
    return power('**', result, +base, +exponent);
  });
}

export const libm: DifferenceDefinition = {
  remedy: 'Compute it from + - * / and Math.sqrt (a software libm), or ship a table of constants.',
  nativeRemedy: 'Compute it from + - * / and sqrt (a software libm), or ship a table of constants.',
  install: installLibm,
};
