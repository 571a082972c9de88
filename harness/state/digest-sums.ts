// Each value is mixed with a hash of its place, and the results are added up. Adding makes the
// digest blind to the order of keys with no sorting, and nothing is allocated on the way.
// A place is 64 bits, as `path` and `lane`, and so is each value and the sum.
import { textDigest } from './text-digest.js';

// Salts that keep values of different types apart.
export const SALT = {
  object: 0x1f83d9ab,
  array: 0x510e527f,
  map: 0x5be0cd19,
  set: 0x243f6a88,
  leaf: 0x6a09e667,
} as const;
export const STRING = 0x1b873593;
const BIGINT = 0x2545f491;
const CONSTANT = 0x3c6ef372;
/** The path of what is known by its content alone. Not 0, which is its own first child. */
export const MEMBER = 0x13198a2e;

export const DOUBLE_EXPONENT = 0x7ff00000;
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

/** Plain numbers and their places wait here, since one tight loop mixes them twice as fast. */
export const STAGED_MAX = 1024;
export const stagedNumbers = new Float64Array(STAGED_MAX);
export const stagedPaths = new Int32Array(STAGED_MAX);
export const stagedLanes = new Int32Array(STAGED_MAX);
const stagedWords = new Int32Array(stagedNumbers.buffer);

export function startSums(exact: boolean): void {
  sums.exact = exact;
  sums.values = sums.staged = sums.main = sums.extra = sums.hiddenFloats = sums.hiddenDoubles = 0;
}

/** 53 of the bits, as a number. */
export const joinSums = (main: number, extra: number): number =>
  (main >>> 0) * 0x200000 + (extra >>> 11);

export function mix(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

export function childPath(path: number, key: number): number {
  const mixed = Math.imul(path + key, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** A child's lane is this plus its key. */
export const laneBelow = (lane: number): number => Math.imul(lane ^ (lane >>> 14), 0x2c1b3c6d);

/** The second half of a value's share, which tells apart most of those whose first half is equal. */
export const extraOf = (first: number, main: number): number =>
  Math.imul(main | 1, ((main << 16) | (main >>> 16)) + first);

export function addSums(main: number, extra: number): void {
  sums.main = (sums.main + main) | 0;
  sums.extra = (sums.extra + extra) | 0;
}

/** The loops over many values do the same, with their sums in variables. */
export function addLeaf(path: number, lane: number, low: number, high: number): void {
  const first = childPath(path, low);
  const main = mix(((high ^ lane) + first) | 0);
  addSums(main, extraOf(first, main));
}

/** A zero, a subnormal, an infinity or a NaN. */
export function addExtremeDouble(path: number, lane: number, low: number, high: number): void {
  const hasFraction = (low | (high << 12)) !== 0;
  // Engines do not keep the bits of a NaN in a plain number, so even `exact` ignores them.
  if (high & DOUBLE_EXPONENT) addLeaf(path, lane, 0, hasFraction ? DOUBLE_NAN : high);
  else if (sums.exact) addLeaf(path, lane, low, high);
  else {
    if (hasFraction) sums.hiddenDoubles = (sums.hiddenDoubles + mix(path ^ low) + high) | 0;
    addLeaf(path, lane, 0, 0);
  }
}

/** For anything but an object, a function or a symbol. */
export function addPrimitive(path: number, lane: number, value: unknown): void {
  if (typeof value === 'number') {
    if (sums.staged === STAGED_MAX) addStaged();
    stagedNumbers[sums.staged] = value;
    stagedLanes[sums.staged] = lane;
    stagedPaths[sums.staged++] = path;
  } else if (typeof value === 'string') {
    const text = textDigest(value);
    addLeaf(path ^ STRING, lane, text.low, text.high);
  } else if (typeof value === 'bigint') {
    const text = textDigest(value.toString(32));
    addLeaf(path ^ BIGINT, lane, text.low, text.high);
  } else {
    addLeaf(
      path ^ CONSTANT,
      lane,
      value === true ? 1 : value === false ? 0 : value === null ? 2 : 3,
      1,
    );
  }
}

/** Brings the sums up to date. */
export function addStaged(): void {
  const words = stagedWords;
  let main = 0;
  let extra = 0;
  for (let index = sums.staged - 1; index >= 0; index--) {
    const low = words[index << 1];
    const high = words[(index << 1) | 1];
    const exponent = high & DOUBLE_EXPONENT;
    if (exponent === DOUBLE_EXPONENT || (exponent === 0 && (low | high) !== 0)) {
      addExtremeDouble(stagedPaths[index], stagedLanes[index], low, high);
      continue;
    }
    // Written out, since peers run with little room for inlining.
    let first = Math.imul(stagedPaths[index] + low, 0x9e3779b1);
    first ^= first >>> 15;
    const share = mix(((high ^ stagedLanes[index]) + first) | 0);
    main = (main + share) | 0;
    extra = (extra + extraOf(first, share)) | 0;
  }
  addSums(main, extra);
  sums.staged = 0;
}
