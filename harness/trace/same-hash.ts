import { LineError } from '../plumbing/json-lines/line-error.js';

export type Hash = number | bigint | string;

const DECIMAL = /^-?\d+$/;
/** With no letter, it is hexadecimal only at a hash's usual width, as `00000010` is for 16. */
const HEXADECIMAL = /^(?:0x[\da-f]+|\d*[a-f][\da-f]*|0\d+|\d{8}|\d{16})$/i;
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

/** Whether two hashes are one value, however their recorders spell it. */
export function sameHash(first: Hash, second: Hash): boolean {
  if (first === second) return true;
  const [lefts, rights] = [first, second].map(integersOf);
  return lefts.some((a) => rights.some((b) => a === b || isSigned(a, b) || isSigned(b, a)));
}

function integersOf(hash: Hash): bigint[] {
  const text = `${hash}`;
  const isHexadecimal = typeof hash === 'string' && HEXADECIMAL.test(text);
  const spellings = [DECIMAL.test(text) && text, isHexadecimal && text.replace(/^(?:0x)?/i, '0x')];
  return spellings.flatMap((spelling) => (spelling ? BigInt(spelling) : []));
}

/** Java and C# write as negative the same bits that C++ writes as unsigned. */
function isSigned(signed: bigint, unsigned: bigint): boolean {
  const readsAs = (bits: number) =>
    BigInt.asIntN(bits, unsigned) === signed && BigInt.asUintN(bits, signed) === unsigned;
  return readsAs(32) || readsAs(64);
}
