// Each value is mixed with a hash of its key, and the results are added up. Adding makes the digest
// blind to the order of keys with no sorting. A key, a value and a sum are each two 32-bit words.

/** A path's hash is its first key plus this times the hash of the rest, so it can be built from either end. */
export const PATH_FACTOR = 0x2c1b3c6d;

/** Of the object that was summed last: the two words of its data, one of its classes, and one of its order. */
export const sums = new Int32Array(4);

/** 53 of the bits, as a number. */
export const joinSums = (main: number, extra: number): number =>
  (main >>> 0) * 0x200000 + (extra >>> 11);

export function mix(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

/** One word from two. */
export function blend(first: number, second: number): number {
  const mixed = Math.imul(first + second, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** The second word of a share, which tells apart most of those whose main word is equal. */
export const extraOf = (blended: number, main: number): number =>
  Math.imul(main | 1, ((main << 16) | (main >>> 16)) + blended);

/** Adds the share of a key and its value to the two words at `at`, or takes it away. */
export function addShare(
  words: Int32Array,
  at: number,
  sign: number,
  keyLow: number,
  keyHigh: number,
  low: number,
  high: number,
): void {
  const blended = blend(keyLow, low);
  const main = mix(((high ^ keyHigh) + blended) | 0);
  words[at] += Math.imul(sign, main);
  words[at + 1] += Math.imul(sign, extraOf(blended, main));
}

/** What an object that leads to no cycle adds to the classes of its holder. `named` blends its key and its data. */
export const classShare = (named: number, classes: number): number =>
  classes === 0 ? 0 : mix(named ^ classes);

/** The same for the order. Only a member or an entry has a position, from 1. */
export const orderShare = (named: number, classes: number, order: number, position: number) =>
  (order | position) === 0 ? 0 : mix(blend(mix(named ^ classes) ^ order, position));
