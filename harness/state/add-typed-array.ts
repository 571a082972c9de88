import { bytesOf, type TypedArray } from './built-ins.js';
import {
  addExtremeDouble,
  addLeaf,
  addSums,
  childPath,
  DOUBLE_EXPONENT,
  extraOf,
  laneBelow,
  mix,
  SALT,
  sums,
} from './digest-sums.js';
import { foldFloatBits } from './fold.js';
import { textDigest } from './text-digest.js';

const SHORT_LENGTH_MAX = 16;
const shortDoubles = new Float64Array(SHORT_LENGTH_MAX);
const shortFloats = new Float32Array(shortDoubles.buffer);
const shortWords = new Int32Array(shortDoubles.buffer);

/** Bulk data is mostly zeros, which are skipped: the array's length accounts for them. */
function addWords(
  path: number,
  lane: number,
  words: Int32Array,
  count: number,
  areFolded = false,
): void {
  let main = 0;
  let extra = 0;
  for (let index = 0; index < count; index++) {
    const word = words[index];
    if (word === 0) continue;
    // Adding 1 to the exponent leaves 0 or 1 only in a zero, a subnormal, an infinity or a NaN.
    if (areFolded && ((word + 0x00800000) & 0x7f000000) === 0) {
      addExtremeFloat(childPath(path, index), lane, word);
      continue;
    }
    const first = childPath(path, index);
    const share = mix(((word ^ lane) + first) | 0);
    main = (main + share) | 0;
    extra = (extra + extraOf(first, share)) | 0;
  }
  addSums(main, extra);
}

function addExtremeFloat(path: number, lane: number, bits: number): void {
  const folded = foldFloatBits(bits);
  if (folded !== 0) addLeaf(path, lane, folded, 0);
  else if (bits << 1 !== 0) sums.hiddenFloats = (sums.hiddenFloats + mix(path ^ bits)) | 0;
}

function addDoubles(path: number, lane: number, words: Int32Array, count: number): void {
  let main = 0;
  let extra = 0;
  for (let index = 0; index < count; index += 2) {
    const low = words[index];
    const high = words[index + 1];
    if ((low | (high << 1)) === 0) continue;
    const place = childPath(path, index >> 1);
    const exponent = high & DOUBLE_EXPONENT;
    if (exponent === 0) {
      sums.hiddenDoubles = (sums.hiddenDoubles + mix(place ^ low) + high) | 0;
    } else if (exponent === DOUBLE_EXPONENT) {
      addExtremeDouble(place, lane, low, high);
    } else {
      const first = childPath(place, low);
      const share = mix(((high ^ (lane + index)) + first) | 0);
      main = (main + share) | 0;
      extra = (extra + extraOf(first, share)) | 0;
    }
  }
  addSums(main, extra);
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

export function addTypedArray(path: number, lane: number, array: TypedArray): void {
  const name = (array as Int32Array)[Symbol.toStringTag] as string;
  addLeaf(path ^ SALT.leaf, lane, array.length, textDigest(name).low);
  const words = wordsOf(array);
  const { byteLength } = array;
  const count = byteLength >>> 2;
  if (!sums.exact && name === 'Float64Array') addDoubles(path, laneBelow(lane), words, count);
  else addWords(path, laneBelow(lane), words, count, !sums.exact && name === 'Float32Array');
  if (byteLength % 4 === 0) return;
  addWords(
    ~path,
    laneBelow(lane),
    new Int32Array(bytesOf(array).subarray(4 * count)),
    byteLength % 4,
  );
}
