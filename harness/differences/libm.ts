import {
  type DifferenceDefinition,
  disguise,
  replaceMethod,
  type ShimContext,
  setMember,
} from './shim.js';

/** `Symbol.for` this is the global through which a bundle's `**` reaches the `libm` shim. */
export const POWER_HOOK = 'lockcheck.power';

/** Whether engines agree on this result, although it is not a short binary fraction. */
type IsAgreed = (result: number, x: number, y: number) => boolean;

const { abs, log2, max, sqrt } = Math;
const SMALLEST_NORMAL = 2 ** -1022;
const SIGNIFICAND_BITS = 53;
/** A rounded result ends in 27 zero bits once in 134 million times; an exact one nearly always. */
const TAIL_MASK = 2 ** 27 - 1;
/** Engines compute these powers with one correctly rounded operation. */
const SIMPLE_EXPONENTS = [1, 2, 0.5, -1];

const bits = new DataView(new ArrayBuffer(8));

function looksExact(value: number): boolean {
  if (!Number.isFinite(value) || Number.isSafeInteger(value)) return true;
  bits.setFloat64(0, value);
  return (bits.getUint32(4) & TAIL_MASK) === 0 || abs(value) < SMALLEST_NORMAL;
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
    exponent > 0 &&
    exponent * log2(oddPart(base)) <= SIGNIFICAND_BITS);
const isExactLength: IsAgreed = (result, longestSide, sumOfSquares) =>
  result === longestSide || looksExact(sqrt(sumOfSquares));

/** With `hypot`, every function of `Math` whose result the language leaves to the engine. */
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
  pow: isExactPower,
  sin: isArgument,
  sinh: isArgument,
  tan: isArgument,
  tanh: isArgument,
};

/** Changes the last bit of every inexact result of `Math.sin` and its kin, and of `**`. */
function installLibm({ differs, note }: ShimContext): void {
  if (!differs) return;
  const perturb = (builtIn: string, isAgreed: IsAgreed, result: number, x: number, y: number) => {
    if (looksExact(result) || isAgreed(result, x, y)) return result;
    note(builtIn);
    return flipLastBit(result);
  };

  for (const [name, isAgreed] of Object.entries(APPROXIMATED)) {
    const builtIn = `Math.${name}`;
    const real: (x: number, y: number) => number = Reflect.get(Math, name);
    const isBinary = real.length === 2;
    // These are hot, so they take no list of arguments as other shims do.
    const shim = (first: number, second: number) => {
      const x = +first;
      const y = isBinary ? +second : 0;
      return perturb(builtIn, isAgreed, real(x, y), x, y);
    };
    setMember(Math, name, disguise(shim, real));
  }

  replaceMethod(Math, 'hypot', (real, _, args) => {
    const sides = args.map((side) => abs(side as number));
    const sumOfSquares = sides.reduce((sum, side) => sum + side * side, 0);
    const result = real(...sides) as number;
    return perturb('Math.hypot', isExactLength, result, max(...sides), sumOfSquares);
  });

  setMember(globalThis, Symbol.for(POWER_HOOK), (base: number, exponent: number) => {
    const result: number | bigint = base ** exponent;
    if (typeof result === 'bigint' || exponent === 2) return result;
    return perturb('**', isExactPower, result, +base, +exponent);
  });
}

export const libm: DifferenceDefinition = {
  remedy: 'Compute it from + - * / and Math.sqrt (a software libm), or ship a table of constants.',
  install: installLibm,
};
