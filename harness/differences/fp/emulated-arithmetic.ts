import type { FloatArithmetic } from '../../contract/float-unit.js';
import {
  DOUBLE_NORMAL_MIN,
  FLOAT_NORMAL_MIN,
  flushBelow,
  stepDouble,
  stepFloat,
} from './float-bits.js';
import { DAZ, EXTENDED, FMA, FTZ, LIBM, NAN_BITS, TOWARD_ZERO } from './float-mode.js';
import { lastPlaceError, MATHS_LIBRARY, type MathsFunction } from './maths-library.js';
import { type Operation, operate } from './operate.js';

const ARITHMETIC_FLAGS = EXTENDED | FMA | TOWARD_ZERO | DAZ | FTZ;

/**
 * One class for both widths and all modes, so that a model's call sites stay monomorphic. Each
 * method answers at once when its operands are too large for the mode to matter, and is small
 * enough to inline; everything else goes to `operate`. The `+` before that call tells the compiler
 * that both paths give a number, so the quick one need not box its result.
 */
export class EmulatedArithmetic implements FloatArithmetic {
  /** The flags that have changed a result. */
  effects = 0;

  private readonly flags: number;
  private readonly normalMin: number;
  /** Above this magnitude a sum is too large to feel a subnormal operand. */
  private readonly plainSumMin: number;
  /** Above this magnitude operands are normal, and so is their product. */
  private readonly plainFactorMin: number;
  /** Below this magnitude an operand compares as zero. */
  private readonly comparedMin: number;

  constructor(
    private readonly isFloat: boolean,
    flags: number,
  ) {
    this.flags = isFloat ? flags : flags & ~EXTENDED;
    this.normalMin = isFloat ? FLOAT_NORMAL_MIN : DOUBLE_NORMAL_MIN;
    const plainAbove = (limit: number): number => {
      if (this.flags & (EXTENDED | TOWARD_ZERO)) return Number.POSITIVE_INFINITY;
      return flags & (FTZ | DAZ) ? limit : Number.NEGATIVE_INFINITY;
    };
    this.plainSumMin = plainAbove(this.normalMin * (isFloat ? 1e9 : 1e18));
    this.plainFactorMin = plainAbove(Math.sqrt(this.normalMin));
    const operandMin = flags & EXTENDED ? DOUBLE_NORMAL_MIN : this.normalMin;
    this.comparedMin = flags & DAZ ? operandMin : Number.MIN_VALUE;
  }

  add(a: number, b: number): number {
    const sum = a + b;
    if (Math.abs(sum) > this.plainSumMin || sum === 0) return this.isFloat ? Math.fround(sum) : sum;
    return +this.emulate('add', a, b, 0);
  }

  sub(a: number, b: number): number {
    return this.add(a, -b);
  }

  mul(a: number, b: number): number {
    const min = this.plainFactorMin;
    if ((Math.abs(a) > min && Math.abs(b) > min) || a === 0 || b === 0) {
      return this.isFloat ? Math.fround(a * b) : a * b;
    }
    return +this.emulate('mul', a, b, 0);
  }

  div(a: number, b: number): number {
    const min = this.plainFactorMin;
    const quotient = a / b;
    if (Math.abs(b) > min && ((Math.abs(a) > min && Math.abs(quotient) > min) || a === 0)) {
      return this.isFloat ? Math.fround(quotient) : quotient;
    }
    return +this.emulate('div', a, b, 0);
  }

  sqrt(a: number): number {
    if (a > this.plainFactorMin || a === 0) {
      return this.isFloat ? Math.fround(Math.sqrt(a)) : Math.sqrt(a);
    }
    return +this.emulate('sqrt', a, 0, 0);
  }

  mulAdd(a: number, b: number, c: number): number {
    return this.flags & FMA ? +this.emulate('mulAdd', a, b, c) : this.add(this.mul(a, b), c);
  }

  less(a: number, b: number): boolean {
    if (!(a < b)) return false;
    if (b >= this.comparedMin || -a >= this.comparedMin) return true;
    this.effects |= DAZ;
    return false;
  }

  round(a: number): number {
    if (!this.isFloat) return a;
    if (Math.abs(a) > this.plainSumMin || a === 0) return Math.fround(a);
    return +this.emulate('round', a, 0, 0);
  }

  widen(a: number): number {
    return this.flags & DAZ ? this.flush(a, DAZ) : a;
  }

  store(target: Float32Array | Float64Array, index: number, value: number): void {
    if (Number.isNaN(value)) this.storeNaN(target, index);
    else target[index] = this.round(value);
  }

  signBit(a: number): boolean {
    if (!Number.isNaN(a)) return a < 0 || Object.is(a, -0);
    this.effects |= this.flags & NAN_BITS;
    return (this.flags & NAN_BITS) !== 0;
  }

  sin(a: number): number {
    return this.callLibrary(MATHS_LIBRARY.sin, a, 0);
  }

  cos(a: number): number {
    return this.callLibrary(MATHS_LIBRARY.cos, a, 0);
  }

  atan2(y: number, x: number): number {
    return this.callLibrary(MATHS_LIBRARY.atan2, y, x);
  }

  exp(a: number): number {
    return this.callLibrary(MATHS_LIBRARY.exp, a, 0);
  }

  pow(base: number, exponent: number): number {
    return this.callLibrary(MATHS_LIBRARY.pow, base, exponent);
  }

  private emulate(operation: Operation, a: number, b: number, c: number): number {
    const { flags, isFloat } = this;
    // A flag has had an effect if turning it on, after those below it, changes the result.
    for (let unseen = flags & ARITHMETIC_FLAGS & ~this.effects; unseen; unseen &= unseen - 1) {
      const flag = unseen & -unseen;
      const below = flags & (flag - 1);
      const without = operate(operation, a, b, c, isFloat, below);
      if (!Object.is(without, operate(operation, a, b, c, isFloat, below | flag))) {
        this.effects |= flag;
      }
    }
    return operate(operation, a, b, c, isFloat, flags);
  }

  private flush(value: number, flag: number): number {
    const flushed = flushBelow(this.normalMin, value);
    if (!Object.is(flushed, value)) this.effects |= flag;
    return flushed;
  }

  // An engine may write any NaN for a NaN number, so the bits go in as an integer.
  private storeNaN(target: Float32Array | Float64Array, index: number): void {
    const { buffer, byteOffset, length } = target;
    const other = this.signBit(Number.NaN);
    if (target.BYTES_PER_ELEMENT === 4) {
      new Uint32Array(buffer, byteOffset, length)[index] = other ? 0xffc0_0001 : 0x7fc0_0000;
    } else {
      const bits = other ? 0xfff8_0000_0000_0001n : 0x7ff8_0000_0000_0000n;
      new BigUint64Array(buffer, byteOffset, length)[index] = bits;
    }
  }

  private callLibrary(maths: MathsFunction, first: number, second: number): number {
    const a = this.widen(this.flags & EXTENDED ? this.round(first) : first);
    const b = this.widen(this.flags & EXTENDED ? this.round(second) : second);
    const precise = maths.evaluate(a, b);
    const result = this.round(precise);
    const magnitude = Math.abs(result);
    if (magnitude <= this.normalMin) return this.flags & FTZ ? this.flush(result, FTZ) : result;
    if (!(this.flags & LIBM) || magnitude === 1 || !Number.isFinite(result)) return result;

    const error = lastPlaceError(precise);
    // A float that the more precise double agrees with is as good as exact.
    if (error === 0 || (this.isFloat && result === precise) || maths.isExact(a, b, result)) {
      return result;
    }
    const other = this.isFloat ? stepFloat(result, error) : stepDouble(result, error);
    if (!Number.isFinite(other)) return result;
    this.effects |= LIBM;
    return other;
  }
}
