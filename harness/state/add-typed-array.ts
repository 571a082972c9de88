import { bytesOf, type TypedArray } from './built-ins.js';
import { ARRAY, addDouble, addLeaf, childPath, DOUBLE_EXPONENT, mix, sums } from './digest-sums.js';
import { foldFloatBits } from './fold.js';
import { textDigest } from './text-digest.js';

const SHORT_LENGTH_MAX = 16;
const shortDoubles = new Float64Array(SHORT_LENGTH_MAX);
const shortFloats = new Float32Array(shortDoubles.buffer);
const shortWords = new Int32Array(shortDoubles.buffer);

// Bulk data is mostly zeros, which are skipped: the array's length accounts for them.
function addWords(path: number, words: Int32Array, count: number): void {
  for (let index = 0; index < count; index++) {
    if (words[index] !== 0) addLeaf(childPath(path, index), words[index], 0);
  }
}

function addFloats(path: number, words: Int32Array, count: number): void {
  for (let index = 0; index < count; index++) {
    const bits = words[index];
    if (bits === 0) continue;
    const folded = foldFloatBits(bits);
    const place = childPath(path, index);
    if (folded !== 0) addLeaf(place, folded, 0);
    else if (bits << 1 !== 0) sums.hiddenFloats = (sums.hiddenFloats + mix(place ^ bits)) | 0;
  }
}

function addDoubles(path: number, words: Int32Array, count: number): void {
  for (let index = 0; index < count; index += 2) {
    const low = words[index];
    const high = words[index + 1];
    if ((low | (high << 1)) === 0) continue;
    const place = childPath(path, index >> 1);
    if (high & DOUBLE_EXPONENT) addDouble(place, low, high);
    else sums.hiddenDoubles = (sums.hiddenDoubles + mix(place ^ low) + high) | 0;
  }
}

/** The array's whole words, from the start of what is returned. */
function wordsOf(array: TypedArray): Int32Array {
  // A short array has no buffer until it is asked for one, and making it costs more than all else.
  if (array.length <= SHORT_LENGTH_MAX) {
    const isFloat = array instanceof Float32Array;
    if (isFloat || array instanceof Float64Array) {
      (isFloat ? shortFloats : shortDoubles).set(array);
      return shortWords;
    }
  }
  if (array instanceof Int32Array) return array;
  const aligned = array.byteOffset % 4 === 0 ? array : bytesOf(array).slice();
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.byteLength >>> 2);
}

export function addTypedArray(path: number, array: TypedArray): void {
  const name = (array as Int32Array)[Symbol.toStringTag] as string;
  addLeaf(path ^ ARRAY, array.length, textDigest(name).low);
  const words = wordsOf(array);
  const { byteLength } = array;
  const count = byteLength >>> 2;
  if (!sums.exact && name === 'Float32Array') addFloats(path, words, count);
  else if (!sums.exact && name === 'Float64Array') addDoubles(path, words, count);
  else addWords(path, words, count);
  if (byteLength % 4 === 0) return;
  addWords(~path, new Int32Array(bytesOf(array).subarray(4 * count)), byteLength % 4);
}
