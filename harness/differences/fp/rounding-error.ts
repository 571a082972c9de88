// What a rounded operation on doubles lost, found exactly with further doubles.
import { decompose, lowWord, stepDouble } from './float-bits.js';

const SPLITTER = 0x800_0001;

/** Whether products of such values, and their errors, can neither overflow nor underflow. */
export function isModerate(value: number): boolean {
  const magnitude = Math.abs(value);
  return magnitude > 1e-120 && magnitude < 1e120;
}

/** The true `a + b` less the rounded one. NaN if an operand is not finite. */
export function sumError(a: number, b: number): number {
  const sum = a + b;
  return Math.abs(a) >= Math.abs(b) ? b - (sum - a) : a - (sum - b);
}

/** The true `a * b` less the rounded one, for moderate operands (Dekker's product). */
export function productError(a: number, b: number): number {
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

export function sumTowardZero(a: number, b: number): number {
  const sum = a + b;
  return Math.sign(sum) * sumError(a, b) < 0 ? stepDouble(sum, -1) : sum;
}

/** `a + b` with its last bit set if it is inexact, so that rounding it again is still correct. */
export function sumToOdd(a: number, b: number): number {
  const sum = a + b;
  const excess = Math.sign(sum) * sumError(a, b);
  return excess && lowWord(sum) % 2 === 0 ? stepDouble(sum, Math.sign(excess)) : sum;
}

/** The true `a * b + c` of finite doubles, as `significand * 2 ** exponent`. */
export function exactMulAdd(a: number, b: number, c: number): ReturnType<typeof decompose> {
  const [left, right, addend] = [decompose(a), decompose(b), decompose(c)];
  const productExponent = left.exponent + right.exponent;
  const exponent = Math.min(productExponent, addend.exponent);
  const significand =
    ((left.significand * right.significand) << BigInt(productExponent - exponent)) +
    (addend.significand << BigInt(addend.exponent - exponent));
  return { significand, exponent };
}

/** A number with the sign of the true `|a * b| - |c|`, for finite doubles. */
export function compareProduct(a: number, b: number, c: number): number {
  const [left, right, other] = [Math.abs(a), Math.abs(b), Math.abs(c)];
  if (left * right !== other) return left * right - other;
  if (isModerate(left) && isModerate(right)) return productError(left, right);
  return Number(exactMulAdd(left, right, -other).significand);
}
