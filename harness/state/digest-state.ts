// Each value is mixed with a hash of its path, and the results are added up. Adding makes the
// digest blind to the order of keys with no sorting, and nothing is allocated on the way.
import {
  builtInName,
  bytesOf,
  contentOfFieldless,
  isTypedArray,
  OPAQUE,
  type TypedArray,
} from './built-ins.js';
import { copyState } from './copy-state.js';
import { foldDouble, foldFloatBits, mayHaveTwin } from './fold.js';
import { STATE_DEPTH_MAX, STATE_VALUES_MAX } from './limits.js';
import { type TextDigest, textDigest } from './text-digest.js';

export interface StateDigest {
  /** 53 bits. Equal for states that `diffState` finds equal. */
  digest: number;
  /** Digests of the subnormal floats and doubles that the fold hid; 0 where there were none. */
  hiddenFloats: number;
  hiddenDoubles: number;
  /** Whether the state is no more than an empty object, or no value at all. */
  empty: boolean;
}

// Salts that keep values of different types apart.
const STRING = 0x1b873593;
const BIGINT = 0x2545f491;
const CONSTANT = 0x3c6ef372;
const ARRAY = 0x510e527f;
const OBJECT = 0x1f83d9ab;
const MAP = 0x5be0cd19;
const SET = 0x243f6a88;
/** The path of a key or member. Not 0, which is its own first child. */
const MEMBER = 0x13198a2e;

// A typed array holds full 32-bit sums without boxing them.
const sums = new Int32Array(4);
const [MAIN, EXTRA, HIDDEN_FLOATS, HIDDEN_DOUBLES] = [0, 1, 2, 3];
const double = new Float64Array(1);
const doubleWords = new Int32Array(double.buffer);
const hasOwn = Object.prototype.hasOwnProperty;
const root = textDigest('');
let exact = false;
let values = 0;

class NotPlainData extends Error {}

function mix(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

function childPath(path: number, key: number): number {
  const mixed = Math.imul(path + key, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

function addLeaf(path: number, low: number, high: number): void {
  const first = mix(path ^ low);
  sums[EXTRA] += first;
  sums[MAIN] += mix((first + high + path) | 0);
}

function addNumber(path: number, value: number): void {
  if (Number.isNaN(value)) {
    // Engines do not keep the bits of a NaN in a plain number, so even `exact` ignores them.
    addLeaf(path, 0, 0x7ff80000);
    return;
  }
  double[0] = value;
  if (exact || foldDouble(value) !== 0) {
    addLeaf(path, doubleWords[0], doubleWords[1]);
    return;
  }
  if (value !== 0) sums[HIDDEN_DOUBLES] += mix(path ^ doubleWords[0]) + doubleWords[1];
  addLeaf(path, 0, 0);
}

// Bulk data is mostly zeros, which are skipped: the array's length accounts for them.
function addWords(path: number, words: Int32Array | Uint8Array): void {
  for (let index = 0; index < words.length; index++) {
    if (words[index] !== 0) addLeaf(childPath(path, index), words[index], 0);
  }
}

function addFloats(path: number, words: Int32Array): void {
  for (let index = 0; index < words.length; index++) {
    const bits = words[index];
    if (bits === 0) continue;
    const folded = foldFloatBits(bits);
    if (folded !== 0) addLeaf(childPath(path, index), folded, 0);
    else if (bits << 1 !== 0) sums[HIDDEN_FLOATS] += mix(childPath(path, index) ^ bits);
  }
}

function addDoubles(path: number, doubles: Float64Array, words: Int32Array): void {
  for (let index = 0; index < doubles.length; index++) {
    const value = doubles[index];
    if (value === 0) continue;
    const place = childPath(path, index);
    const low = words[2 * index];
    const high = words[2 * index + 1];
    if (Number.isNaN(value)) addLeaf(place, 0, 0x7ff80000);
    else if (foldDouble(value) !== 0) addLeaf(place, low, high);
    else sums[HIDDEN_DOUBLES] += mix(place ^ low) + high;
  }
}

function addTypedArray(path: number, array: TypedArray): void {
  const name = Reflect.get(array, Symbol.toStringTag) as string;
  addLeaf(path ^ ARRAY, array.length, textDigest(name).low);
  const aligned = array.byteOffset % 4 === 0 ? array : bytesOf(array).slice();
  const words = new Int32Array(aligned.buffer, aligned.byteOffset, aligned.byteLength >>> 2);
  if (!exact && name === 'Float32Array') addFloats(path, words);
  else if (!exact && name === 'Float64Array') addDoubles(path, array as Float64Array, words);
  else addWords(path, words);
  if (aligned.byteLength % 4 !== 0) addWords(~path, bytesOf(aligned).subarray(words.byteLength));
}

/** A digest of a Map key or Set member, which is known by its content and has no path. */
function identityOf(value: unknown, key: TextDigest, depth: number): number {
  const main = sums[MAIN];
  const extra = sums[EXTRA];
  add(MEMBER, value, key, depth);
  const identity = (sums[MAIN] - main) | 0;
  sums[MAIN] = main;
  sums[EXTRA] = extra;
  return identity;
}

function addFields(path: number, object: object, parentKey: TextDigest, depth: number): void {
  let previous: TextDigest | undefined;
  for (const name in object) {
    if (!hasOwn.call(object, name)) continue;
    let key = previous === undefined ? parentKey.firstChildKey : previous.nextKey;
    if (key === undefined || key.text !== name) {
      key = textDigest(name);
      if (previous === undefined) parentKey.firstChildKey = key;
      else previous.nextKey = key;
    }
    previous = key;
    const value = (object as Record<string, unknown>)[name];
    values++;
    if (typeof value === 'number') addNumber(childPath(path, key.low), value);
    else add(childPath(path, key.low), value, key, depth);
  }
  if (previous !== undefined) return;
  const content = contentOfFieldless(object);
  if (content === OPAQUE) throw new NotPlainData(builtInName(object));
  if (content === undefined) addLeaf(path ^ OBJECT, 0, 0);
  else add(path, content, parentKey, depth);
  if (content !== undefined) values++;
}

function addObject(path: number, value: object, key: TextDigest, depth: number): void {
  if (isTypedArray(value)) {
    addTypedArray(path, value);
  } else if (depth > STATE_DEPTH_MAX || values > STATE_VALUES_MAX) {
    throw new NotPlainData('too large');
  } else if (Array.isArray(value)) {
    values += value.length;
    addLeaf(path ^ ARRAY, value.length, 0);
    for (let index = 0; index < value.length && values <= STATE_VALUES_MAX; index++) {
      add(childPath(path, index), value[index], key, depth);
    }
  } else if (value instanceof Map) {
    values += value.size;
    addLeaf(path ^ MAP, value.size, 0);
    for (const [entryKey, item] of value) {
      const identity = identityOf(entryKey, key, depth);
      // Under a shared path, the values of two such keys could trade parts unnoticed.
      if (mayHaveTwin(entryKey)) addLeaf(~path ^ MAP, identity, identityOf(item, key, depth));
      else add(childPath(path, identity), item, key, depth);
    }
  } else if (value instanceof Set) {
    values += value.size;
    addLeaf(path ^ SET, value.size, 0);
    for (const member of value) addLeaf(path ^ SET, identityOf(member, key, depth), 1);
  } else {
    addFields(path, value, key, depth);
  }
}

function add(path: number, value: unknown, key: TextDigest, depth: number): void {
  if (typeof value === 'number') {
    addNumber(path, value);
  } else if (typeof value === 'object' && value !== null) {
    addObject(path, value, key, depth + 1);
  } else if (typeof value === 'string') {
    const text = textDigest(value);
    addLeaf(path ^ STRING, text.low, text.high);
  } else if (typeof value === 'boolean') {
    addLeaf(path ^ CONSTANT, value ? 1 : 0, 1);
  } else if (value === null || value === undefined) {
    addLeaf(path ^ CONSTANT, value === null ? 2 : 3, 1);
  } else if (typeof value === 'bigint') {
    const text = textDigest(value.toString(32));
    addLeaf(path ^ BIGINT, text.low, text.high);
  } else {
    throw new NotPlainData(typeof value);
  }
}

/** Digests plain data without changing or keeping it. `exact` turns the float fold off. */
export function digestState(state: unknown, options: { exact: boolean }): StateDigest {
  exact = options.exact;
  values = 0;
  sums.fill(0);
  try {
    add(1, state, root, 0);
    if (values > STATE_VALUES_MAX) throw new NotPlainData('too large');
  } catch (error) {
    // The slow walk knows its path, so it can say where the problem is.
    if (error instanceof NotPlainData) copyState(state);
    throw error;
  }
  return {
    digest: (sums[MAIN] >>> 0) * 0x200000 + (sums[EXTRA] >>> 11),
    hiddenFloats: sums[HIDDEN_FLOATS],
    hiddenDoubles: sums[HIDDEN_DOUBLES],
    empty: values === 0 && (state == null || (typeof state === 'object' && !isTypedArray(state))),
  };
}
