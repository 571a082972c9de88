import { addTypedArray } from './add-typed-array.js';
import { builtInName, contentOfFieldless, isTypedArray, OPAQUE } from './built-ins.js';
import { copyState } from './copy-state.js';
import { ARRAY, addLeaf, addNumber, addStaged, childPath, sums } from './digest-sums.js';
import { mayHaveTwin } from './fold.js';
import { STATE_DEPTH_MAX, STATE_VALUES_MAX } from './limits.js';
import { plainForm } from './plain-form.js';
import { learnShape } from './shapes.js';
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
const OBJECT = 0x1f83d9ab;
const MAP = 0x5be0cd19;
const SET = 0x243f6a88;
/** The path of a key or member. Not 0, which is its own first child. */
const MEMBER = 0x13198a2e;

const root = textDigest('');

class NotPlainData extends Error {}

/** A digest of a Map key or Set member, which is known by its content and has no path. */
function identityOf(value: unknown, key: TextDigest, depth: number): number {
  addStaged();
  const { main, extra } = sums;
  add(MEMBER, value, key, depth);
  addStaged();
  const identity = (sums.main - main) | 0;
  sums.main = main;
  sums.extra = extra;
  return identity;
}

/** Most Map keys are names or ids, which need no walk. */
function identityOfKey(value: unknown, key: TextDigest, depth: number): number {
  if (typeof value === 'string') return textDigest(value).low;
  const isId = typeof value === 'number' && value !== 0 && (value | 0) === value;
  return isId ? childPath(MEMBER, value) : identityOf(value, key, depth);
}

function addFields(path: number, object: object, parentKey: TextDigest, depth: number): void {
  const { shapes } = parentKey;
  for (let index = 0; index < shapes.length; index++) {
    if (shapes[index](path, object, depth)) return;
  }
  learnShape(parentKey, object, add);
  addUnknownFields(path, object, parentKey, depth);
}

function addUnknownFields(path: number, object: object, parentKey: TextDigest, depth: number) {
  let previous: TextDigest | undefined;
  for (const name in object) {
    // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 makes only this form free in a for-in.
    if (!Object.prototype.hasOwnProperty.call(object, name)) continue;
    let key = previous === undefined ? parentKey.firstChildKey : previous.nextKey;
    if (key === undefined || key.text !== name) {
      key = textDigest(name);
      if (previous === undefined) parentKey.firstChildKey = key;
      else previous.nextKey = key;
    }
    previous = key;
    const value = (object as Record<string, unknown>)[name];
    sums.values++;
    if (typeof value === 'number') addNumber(childPath(path, key.low), value);
    else add(childPath(path, key.low), value, key, depth);
  }
  if (previous !== undefined) return;
  const content = contentOfFieldless(object);
  if (content === OPAQUE) throw new NotPlainData(builtInName(object));
  if (content === undefined) addLeaf(path ^ OBJECT, 0, 0);
  else add(path, content, parentKey, depth);
  if (content !== undefined) sums.values++;
}

function addItems(path: number, items: unknown[], key: TextDigest, depth: number): void {
  sums.values += items.length;
  addLeaf(path ^ ARRAY, items.length, 0);
  // Most lists hold plain objects of one shape, which then skip the tests for every other type.
  const usual = depth < STATE_DEPTH_MAX && key.shapes.length > 0 ? key.shapes[0] : undefined;
  for (let index = 0; index < items.length && sums.values <= STATE_VALUES_MAX; index++) {
    const item = items[index];
    const place = childPath(path, index);
    const mayFit = usual !== undefined && item?.constructor === Object;
    if (!(mayFit && usual(place, item as object, depth + 1))) add(place, item, key, depth);
  }
}

function addObject(path: number, value: object, key: TextDigest, depth: number): void {
  if (isTypedArray(value)) {
    addTypedArray(path, value);
  } else if (depth > STATE_DEPTH_MAX || sums.values > STATE_VALUES_MAX) {
    throw new NotPlainData('too large');
  } else {
    addContainer(path, plainForm(value), key, depth);
  }
}

function addContainer(path: number, value: object, key: TextDigest, depth: number): void {
  if (Array.isArray(value)) {
    addItems(path, value, key, depth);
  } else if (value instanceof Map) {
    sums.values += value.size;
    addLeaf(path ^ MAP, value.size, 0);
    for (const [entryKey, item] of value) {
      const identity = identityOfKey(entryKey, key, depth);
      // Under a shared path, the values of two such keys could trade parts unnoticed.
      if (mayHaveTwin(entryKey)) addLeaf(~path ^ MAP, identity, identityOf(item, key, depth));
      else add(childPath(path, identity), item, key, depth);
    }
  } else if (value instanceof Set) {
    sums.values += value.size;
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
  sums.values = sums.staged = 0;
  sums.exact = options.exact;
  sums.main = sums.extra = sums.hiddenFloats = sums.hiddenDoubles = 0;
  try {
    add(1, state, root, 0);
    addStaged();
    if (sums.values > STATE_VALUES_MAX) throw new NotPlainData('too large');
  } catch (error) {
    // The slow walk knows its path, so it can say where the problem is.
    if (error instanceof NotPlainData) copyState(state);
    throw error;
  }
  return {
    digest: (sums.main >>> 0) * 0x200000 + (sums.extra >>> 11),
    hiddenFloats: sums.hiddenFloats,
    hiddenDoubles: sums.hiddenDoubles,
    empty:
      sums.values === 0 && (state == null || (typeof state === 'object' && !isTypedArray(state))),
  };
}
