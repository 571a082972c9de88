// Each value is mixed with a hash of its path, and the results are added up. Adding makes the
// digest blind to the order of keys with no sorting, and nothing is allocated on the way.
import { bytesOf, type TypedArray } from './built-ins.js';
import { foldFloatBits } from './fold.js';
import { textDigest } from './text-digest.js';

/** The salt of a length. */
export const ARRAY = 0x510e527f;
const DOUBLE_EXPONENT = 0x7ff00000;
const DOUBLE_NAN = 0x7ff80000;

/** The digest that is being made. */
export const sums = {
  exact: false,
  main: 0,
  extra: 0,
  hiddenFloats: 0,
  hiddenDoubles: 0,
  /** Objects, arrays and plain values so far. */
  values: 0,
  staged: 0,
};

/** Plain numbers and their paths wait here, since one tight loop mixes them twice as fast. */
export const STAGED_MAX = 1024;
export const stagedNumbers = new Float64Array(STAGED_MAX);
export const stagedPaths = new Int32Array(STAGED_MAX);
const stagedWords = new Int32Array(stagedNumbers.buffer);

function mix(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

export function childPath(path: number, key: number): number {
  const mixed = Math.imul(path + key, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

export function addLeaf(path: number, low: number, high: number): void {
  const first = mix(path ^ low);
  sums.extra = (sums.extra + first) | 0;
  sums.main = (sums.main + mix((first + high + path) | 0)) | 0;
}

function addDouble(path: number, low: number, high: number): void {
  const exponent = high & DOUBLE_EXPONENT;
  if (exponent === 0 || exponent === DOUBLE_EXPONENT) addExtremeDouble(path, low, high);
  else addLeaf(path, low, high);
}

/** A zero, a subnormal, an infinity or a NaN. */
function addExtremeDouble(path: number, low: number, high: number): void {
  const hasFraction = (low | (high << 12)) !== 0;
  // Engines do not keep the bits of a NaN in a plain number, so even `exact` ignores them.
  if (high & DOUBLE_EXPONENT) addLeaf(path, 0, hasFraction ? DOUBLE_NAN : high);
  else if (sums.exact) addLeaf(path, low, high);
  else {
    if (hasFraction) sums.hiddenDoubles = (sums.hiddenDoubles + mix(path ^ low) + high) | 0;
    addLeaf(path, 0, 0);
  }
}

export function addNumber(path: number, value: number): void {
  if (sums.staged === STAGED_MAX) addStaged();
  stagedNumbers[sums.staged] = value;
  stagedPaths[sums.staged++] = path;
}

/** Brings the sums up to date. */
export function addStaged(): void {
  const paths = stagedPaths;
  const words = stagedWords;
  let main = 0;
  let extra = 0;
  for (let index = sums.staged - 1; index >= 0; index--) {
    const path = paths[index];
    const low = words[index << 1];
    const high = words[(index << 1) | 1];
    const exponent = high & 0x7ff00000;
    if (exponent === 0x7ff00000 || (exponent === 0 && (low | high) !== 0)) {
      addExtremeDouble(path, low, high);
      continue;
    }
    const first = mix(path ^ low);
    extra = (extra + first) | 0;
    main = (main + mix((first + high + path) | 0)) | 0;
  }
  sums.main = (sums.main + main) | 0;
  sums.extra = (sums.extra + extra) | 0;
  sums.staged = 0;
}

// Bulk data is mostly zeros, which are skipped: the array's length accounts for them.
function addWords(path: number, words: Int32Array): void {
  for (let index = 0; index < words.length; index++) {
    if (words[index] !== 0) addLeaf(childPath(path, index), words[index], 0);
  }
}

function addFloats(path: number, words: Int32Array): void {
  for (let index = 0; index < words.length; index++) {
    const bits = words[index];
    if (bits === 0) continue;
    const folded = foldFloatBits(bits);
    const place = childPath(path, index);
    if (folded !== 0) addLeaf(place, folded, 0);
    else if (bits << 1 !== 0) sums.hiddenFloats = (sums.hiddenFloats + mix(place ^ bits)) | 0;
  }
}

function addDoubles(path: number, words: Int32Array): void {
  for (let index = 0; index < words.length; index += 2) {
    const low = words[index];
    const high = words[index + 1];
    if ((low | (high << 1)) === 0) continue;
    const place = childPath(path, index >> 1);
    if (high & DOUBLE_EXPONENT) addDouble(place, low, high);
    else sums.hiddenDoubles = (sums.hiddenDoubles + mix(place ^ low) + high) | 0;
  }
}

export function addTypedArray(path: number, array: TypedArray): void {
  const name = (array as Int32Array)[Symbol.toStringTag] as string;
  addLeaf(path ^ ARRAY, array.length, textDigest(name).low);
  const aligned = array.byteOffset % 4 === 0 ? array : bytesOf(array).slice();
  const words = new Int32Array(aligned.buffer, aligned.byteOffset, aligned.byteLength >>> 2);
  if (!sums.exact && name === 'Float32Array') addFloats(path, words);
  else if (!sums.exact && name === 'Float64Array') addDoubles(path, words);
  else addWords(path, words);
  if (aligned.byteLength % 4 === 0) return;
  addWords(~path, new Int32Array(bytesOf(aligned).subarray(words.byteLength)));
}
