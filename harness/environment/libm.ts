import { POWER_HOOK } from './power-hook.js';
import { replaceMethod, setMember } from './replace-built-in.js';
import type { NoteUse } from './usage-log.js';

/** Whether engines agree on this result, although it is not a short binary fraction. */
type IsAgreed = (result: number, args: readonly number[]) => boolean;

const { abs, log2, sqrt } = Math;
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
  let odd = ((bits.getUint32(0) & 0xfffff) + 0x100000) * 2 ** 32 + bits.getUint32(4);
  while (odd % 2 === 0) odd /= 2;
  return odd;
}

const never: IsAgreed = () => false;
const isArgument: IsAgreed = (result, [x]) => result === x;
const isCompassPoint: IsAgreed = (result, args) =>
  Number.isInteger(result / (Math.PI / 4)) || isArgument(result, args);
const isExactPower: IsAgreed = (_, [base = 0, exponent = 0]) =>
  SIMPLE_EXPONENTS.includes(exponent) ||
  (Number.isInteger(exponent) &&
    exponent > 0 &&
    exponent * log2(oddPart(base)) <= SIGNIFICAND_BITS);
const isExactLength: IsAgreed = (result, sides) =>
  sides.some((side) => abs(side) === result) ||
  looksExact(sqrt(sides.reduce((sum, side) => sum + side * side, 0)));

/** Every function of `Math` whose result the language leaves to the engine. */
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
  hypot: isExactLength,
  // Libraries count bits with `Math.log(n) / Math.LN2`.
  log: (_, [x = 0]) => oddPart(x) === 1,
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
export function installLibm(note: NoteUse): void {
  const perturb = (builtIn: string, result: number, args: number[], isAgreed: IsAgreed) => {
    if (looksExact(result) || isAgreed(result, args)) return result;
    note(builtIn);
    return flipLastBit(result);
  };

  for (const [name, isAgreed] of Object.entries(APPROXIMATED)) {
    const builtIn = `Math.${name}`;
    replaceMethod(Math, name, (real, _, args) => {
      // `hypot` aside, further arguments are ignored, as in `angles.map(Math.sin)`.
      const count = name === 'hypot' ? args.length : real.length;
      const numbers = args as number[];
      for (let index = 0; index < count; index++) numbers[index] = +(args[index] as number);
      return perturb(builtIn, real(...numbers) as number, numbers, isAgreed);
    });
  }

  setMember(globalThis, Symbol.for(POWER_HOOK), (base: number, exponent: number) => {
    const result: number | bigint = base ** exponent;
    if (typeof result === 'bigint' || exponent === 2) return result;
    return perturb('**', result, [+base, +exponent], isExactPower);
  });
}
