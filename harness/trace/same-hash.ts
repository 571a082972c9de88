import type { Hash } from './read-trace.js';

const HEXADECIMAL = /^(?:0x)?([\da-f]+)$/i;
const INTEGER = /^(?:-?\d+|0x[\da-f]+)$/i;

/**
 * Whether two hashes are one value, however their recorders spell it. Undefined if a number meets
 * a string that does not say which number it is.
 */
export function sameHash(first: Hash, second: Hash): boolean | undefined {
  if (first === second) return true;
  if (typeof first === 'string' && typeof second === 'string') {
    const [left, right] = [first, second].map((hash) => HEXADECIMAL.exec(hash)?.[1]);
    if (left && right && BigInt(`0x${left}`) === BigInt(`0x${right}`)) return true;
  }
  const [left, right] = [first, second].map(integerOf);
  if (left === undefined || right === undefined) {
    return (typeof first === 'string') === (typeof second === 'string') ? false : undefined;
  }
  return left === right || isSigned(left, right) || isSigned(right, left);
}

function integerOf(hash: Hash): bigint | undefined {
  if (typeof hash === 'string') return INTEGER.test(hash) ? BigInt(hash) : undefined;
  return typeof hash === 'bigint' || Number.isInteger(hash) ? BigInt(hash) : undefined;
}

/** Java and C# write as negative the same bits that C++ writes as unsigned. */
function isSigned(signed: bigint, unsigned: bigint): boolean {
  const readsAs = (bits: number) =>
    BigInt.asIntN(bits, unsigned) === signed && BigInt.asUintN(bits, signed) === unsigned;
  return readsAs(32) || readsAs(64);
}
