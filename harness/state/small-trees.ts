// Most objects are small trees, such as a position. To number one costs several times as much as to
// read it, and sharing does not count. So the walk first tries this, which gives the sums that
// `foldTrees` would, and gives up on anything unusual.
import { isTypedArray, type TypedArray } from './built-ins.js';
import { lineageOf } from './class-of.js';
import { compileLayout } from './compile-layout.js';
import {
  BLOCK_BYTES,
  isBareTypedArray,
  type TypedArrayDigester,
  workOfTypedArray,
} from './digest-typed-array.js';
import { areAlike, isUnique } from './hidden-class.js';
import { knownLayout, readingNumber } from './known-layouts.js';
import type { Layout } from './layout.js';
import { blend, extraOf, mix, PATH_FACTOR } from './mixing.js';
import { isBareArray } from './read-object.js';
import { double, doubleWords, indexLowOf, saltOf, WORK, wordsOf } from './words.js';

/** The layouts that were last met at some places, which the next objects there mostly have too. */
type Hints = (Layout | undefined)[];

/** Compiling costs about as much as reading this many objects the general way. */
export const USES_BEFORE_COMPILING = 1000;
/** What was no small tree mostly stays so, and each try is wasted. */
const READINGS_BETWEEN_TRIES = 16;

export class SmallTrees {
  /** Of the latest tree: the two words of its data, one of its classes, and 0 for its order. */
  readonly sums = new Int32Array(4);
  work = 0;
  /** For each instance of a class: the node that its tree hangs from, a step from that node's path, and its id. */
  instances: number[] = [];
  /** Objects that `ignore` has a say in. */
  excepted: ReadonlyMap<object, unknown> | undefined;
  node = 0;

  constructor(
    private readonly exact: boolean,
    private readonly typedArrays: TypedArrayDigester,
  ) {}

  /** Whether the object, which a node holds under this key, is a small tree. */
  read(object: object, hints: Hints, at: number, node: number, keyLow: number): boolean {
    const { length } = this.instances;
    this.work = 0;
    this.node = node;
    try {
      // An empty state, whose second sum is 0, is the walk's to notice.
      if (this.readTree(object, hints, at, PATH_FACTOR, keyLow) && (node | this.sums[1]) !== 0)
        return true;
    } catch {
      // The walk meets this again, and knows the path.
    }
    if (this.instances.length > length) this.instances.length = length;
    return false;
  }

  private readTree(
    object: object,
    hints: Hints,
    at: number,
    factor: number,
    path: number,
  ): boolean {
    let layout = hints[at];
    if (this.excepted?.has(object)) return false;
    if (layout?.example === undefined || !areAlike(object, layout.example)) {
      if (Array.isArray(object)) return this.readItems(object, hints, at, factor, path);
      if (isTypedArray(object)) return this.readElements(object);
      if (isUnique(object)) return false;
      layout = knownLayout(object, lineageOf(Object.getPrototypeOf(object)));
      hints[at] = layout;
      if (!layout) return false;
    }
    if (layout.notSmallUntil > readingNumber) return false;
    if (layout.compiled === undefined) {
      if (++layout.uses < USES_BEFORE_COMPILING) return false;
      if (layout.uses === USES_BEFORE_COMPILING) layout.compiled = compileLayout(layout);
    }
    if (layout.compiled?.(this, object, factor, path)) return true;
    layout.notSmallUntil = readingNumber + READINGS_BETWEEN_TRIES;
    return false;
  }

  private readElements(array: TypedArray): boolean {
    this.work += workOfTypedArray(array);
    if (this.work > WORK.smallMax || array.byteLength > BLOCK_BYTES || !isBareTypedArray(array))
      return false;
    const sums = this.typedArrays.sumsOf(array);
    this.sums[0] = sums[0];
    this.sums[1] = sums[1];
    this.sums[2] = 0;
    // What the fold hid is the walk's to count.
    return sums[2] === 0;
  }

  private readItems(
    items: unknown[],
    hints: Hints,
    hint: number,
    factor: number,
    path: number,
  ): boolean {
    const { sums } = this;
    this.work += WORK.object + items.length;
    if (this.work > WORK.smallMax || !isBareArray(items)) return false;
    let main = saltOf('array', items.length);
    let extra = 0;
    let classes = 0;
    for (let at = 0; at < items.length; at++) {
      const value = items[at];
      const keyLow = indexLowOf(at);
      let low = 0;
      let high = 0;
      if (typeof value === 'number' && (value * value > 0 || Object.is(value, 0))) {
        double[0] = value;
        low = doubleWords[0];
        high = doubleWords[1];
      } else {
        if (
          !this.readValue(value, hints, hint, factor, (Math.imul(path, PATH_FACTOR) + keyLow) | 0)
        )
          return false;
        low = sums[0];
        high = typeof value === 'object' && value !== null ? ~sums[1] : sums[1];
        if (sums[2] !== 0) classes = (classes + mix(blend(keyLow, low) ^ sums[2])) | 0;
      }
      const blended = blend(keyLow, low);
      const share = mix(((high ^ at) + blended) | 0);
      main = (main + share) | 0;
      extra = (extra + extraOf(blended, share)) | 0;
    }
    sums[0] = main;
    sums[1] = extra;
    sums[2] = classes;
    return true;
  }

  readValue(value: unknown, hints: Hints, at: number, factor: number, path: number): boolean {
    if (typeof value === 'object' && value !== null) {
      return this.readTree(value, hints, at, Math.imul(factor, PATH_FACTOR), path);
    }
    if (typeof value === 'function' || typeof value === 'symbol') return false;
    if (typeof value === 'number' && value !== 0 && value * value === 0) return false;
    if (typeof value === 'string') this.work += (value.length / WORK.textUnits) | 0;
    const { low, high } = wordsOf(value, this.exact);
    this.sums[0] = low;
    this.sums[1] = high;
    this.sums[2] = 0;
    return this.work <= WORK.smallMax;
  }
}
