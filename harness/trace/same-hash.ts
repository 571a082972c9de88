import { LineError } from '../plumbing/json-lines/line-error.js';

export type Hash = number | bigint | string;

const HEXADECIMAL = /^(?:0x)?([\da-f]+)$/i;
const FIXED_WIDTH = /^(?:0\d+|\d{8}|\d{16})$/;
const INTEGER = /^(?:-?\d+|0x[\da-f]+)$/i;
const ROUNDED_BY_SPREADSHEET = /^\d[.,]\d+E\+\d+$/i;
const GROUPED_DIGITS = /^-?\d{1,3}(?:[,.\s'’]\d{3})+$/;

/** The hash that stands under `key` in a JSON object or in a cell of a table. */
export function hashOf(hash: unknown, key: unknown, isCell: boolean): Hash | undefined {
  if (hash === undefined || hash === null) return undefined;
  if (typeof hash === 'bigint' || Number.isFinite(hash)) return hash as Hash;
  if (typeof hash !== 'string' || hash === '') {
    const rule = hash === '' ? 'not be empty' : 'be a finite number or a string';
    throw new LineError(`is not valid: "${key}" must ${rule}`);
  }
  if (!isCell) return hash;
  if (ROUNDED_BY_SPREADSHEET.test(hash)) {
    throw new LineError(
      `has the hash ${hash}, which a spreadsheet has rounded. Compare the log as the game wrote it`,
    );
  }
  return GROUPED_DIGITS.test(hash) ? hash.replace(/[^-\d]/g, '') : hash.replace(/\.0+$/, '');
}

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
  if (sameBits(left, right)) return true;
  return mayBeHexadecimal(first, second) || mayBeHexadecimal(second, first) ? undefined : false;
}

function sameBits(left: bigint, right: bigint): boolean {
  return left === right || isSigned(left, right) || isSigned(right, left);
}

/** Bare hexadecimal that happens to have no letter, as `"00000010"` is for 16. */
function mayBeHexadecimal(text: Hash, number: Hash): boolean {
  if (typeof text !== 'string' || typeof number === 'string' || !FIXED_WIDTH.test(text))
    return false;
  return sameBits(BigInt(`0x${text}`), BigInt(number));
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
