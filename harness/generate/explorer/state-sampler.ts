// Reads a sample of a live state as features. Numbers count by their size and paths by their pattern,
// or positions and ids would drown the rest.

import { isTypedArray } from '../../state/built-ins.js';
import { patternMatcher } from '../../state/path-pattern.js';
import { forEachChild } from '../../state/state-reader.js';
import type { Pool } from '../live-values.js';
import type { Feature, Features } from './features.js';

/** The places in the state that share a pattern. */
interface Pattern {
  key: string;
  id: number;
  children: Map<string, Pattern>;
  any: Pattern | undefined;
  values: Map<unknown, Feature>;
  exists: Feature | undefined;
  isIgnored: boolean;
  pool: Pool;
  /** The pools of its children, in the order in which they were met. */
  childPools: Pool[];
  /** The reading that last came here, and how many objects it has read here. */
  readIn: number;
  objects: number;
}

/** A reading is a sample, and these keep it to a fraction of a millisecond. */
const NODES_MAX = 12_000;
const ITEMS_MAX = 200;
const DEPTH_MAX = 12;
/** Up to a quaternion, a list's places mean different things. */
const TUPLE_LENGTH_MAX = 4;
/** An object with more keys than this is a table. The other limits bound the memory. */
const CHILDREN_MAX = 100;
const PATTERNS_MAX = 5000;
/** More or longer texts than this are names of things, and not kinds or phases. */
const TEXTS_PER_PATTERN_MAX = 40;
const TEXT_LENGTH_MAX = 32;
/** Levels, floors and counts of buildings each mean progress up to here. */
const EXACT_MAX = 16;
/** Labels and numbered names, which say which thing it is and not what it is like. */
const ID = /#|\d$|^\d/;

/** Small numbers stand for themselves. Others share a bucket, and more so the further out. */
function bucketOf(value: number, stepsPerDoubling: number): number {
  const size = Math.abs(value);
  if (size === 0 || !Number.isFinite(size)) return value === 0 ? 0 : 999;
  let bucket: number;
  // A value that decays keeps making progress, all the way to the subnormals.
  if (size < 1) bucket = 200 + Math.floor(2 * Math.log2(1 - Math.log2(size)));
  else if (size <= EXACT_MAX) bucket = Math.floor(size);
  else if (size < 2 ** 14)
    bucket = EXACT_MAX + Math.ceil(stepsPerDoubling * Math.log2(size / EXACT_MAX));
  else bucket = size < 2 ** 20 ? 150 + Math.floor(Math.log2(size)) : 199;
  return value < 0 ? -bucket : bucket;
}

const bits = new DataView(new ArrayBuffer(8));

/** Logarithms would be a quarter of a reading, so each bucket is kept under a number's first 17 bits. */
function bucketer(stepsPerDoubling: number): (value: number) => number {
  const known = new Int16Array(2 ** 17);
  return (value) => {
    bits.setFloat64(0, value);
    const first = bits.getUint32(0) >>> 15;
    if (value === 0) return 0;
    if (known[first] !== 0) return known[first];
    bits.setBigUint64(0, BigInt(first) << 47n);
    known[first] = bucketOf(bits.getFloat64(0) || Number.MIN_VALUE, stepsPerDoubling);
    return known[first];
  };
}

const [amountOf, placeOf] = [bucketer(3), bucketer(8)];

export class StateSampler {
  /** Of the last reading: the state's features, */
  readonly inState: Feature[] = [];
  /** numbers for two neighbouring values together, such as an x and its y, */
  readonly neighbours: number[] = [];
  /** the values that a command might name, */
  readonly pools: Pool[] = [];
  /** the labels, */
  readonly labels = new Set<string>();
  /** how many values there were, and a number that stands for the state's features. */
  nodes = 0;
  signature = 0;
  private patterns = 0;
  private readonly ignoredBy: ReturnType<typeof patternMatcher>;
  private readonly root: Pattern;
  private readonly visited = new Set<object>();
  /** Objects wait their turn, so that each is known by its shortest path, whatever points back at it. */
  private readonly queue: [Pattern, object, depth: number][] = [];
  private reading = 0;

  /** @param ignore The subject's patterns of what is not to be read. */
  constructor(
    private readonly features: Features,
    ignore: string[],
  ) {
    this.ignoredBy = patternMatcher(ignore);
    this.root = this.newPattern('');
  }

  read(state: unknown): void {
    this.reading++;
    this.inState.length = this.neighbours.length = 0;
    for (const pool of this.pools.splice(0)) pool.values.length = 0;
    this.nodes = 0;
    this.visited.clear();
    this.labels.clear();
    this.visit(this.root, state, 0);
    for (const next of this.queue) if (this.nodes < NODES_MAX) this.visitObject(...next);
    this.queue.length = 0;
    this.signature = 0;
    for (const { id } of this.inState) this.signature = (this.signature + id * id) | 0;
    for (let at = this.inState.length - 1; at >= 0; at--) {
      const feature = this.inState[at];
      if (feature.times < 2 || !feature.isMajor) continue;
      const bucket = bucketOf(feature.times, 1);
      feature.multiples ??= [];
      feature.multiples[bucket] ??= this.features.named(`${feature.key} ×${bucket}`, false);
      this.inState.push(feature.multiples[bucket]);
    }
  }

  private newPattern(key: string, siblings: Pool[] = []): Pattern {
    const id = ++this.patterns;
    const isIgnored = this.ignoredBy(key.split('.').slice(1)) !== undefined;
    const keys = key
      .split('.')
      .filter((one) => one !== '*')
      .slice(-2);
    const pool = { keys, values: [], siblings };
    siblings.push(pool);
    return {
      key,
      id,
      pool,
      childPools: [],
      readIn: 0,
      objects: 0,
      isIgnored,
      children: new Map(),
      any: undefined,
      values: new Map(),
      exists: undefined,
    };
  }

  private anyChild(parent: Pattern): Pattern {
    parent.any ??= this.newPattern(`${parent.key}.*`);
    return parent.any;
  }

  private child(parent: Pattern, key: unknown): Pattern {
    if (typeof key !== 'string') return this.anyChild(parent);
    let child = parent.children.get(key);
    if ((child === undefined || child === parent.any) && key.includes('#')) this.labels.add(key);
    if (child !== undefined) return child;
    if (parent.children.size >= CHILDREN_MAX || this.patterns >= PATTERNS_MAX)
      return this.anyChild(parent);
    child = ID.test(key)
      ? this.anyChild(parent)
      : this.newPattern(`${parent.key}.${key}`, parent.childPools);
    parent.children.set(key, child);
    return child;
  }

  private note(feature: Feature): void {
    if (feature.readIn === this.reading) {
      feature.times++;
    } else {
      feature.readIn = this.reading;
      feature.times = 1;
      this.inState.push(feature);
    }
  }

  private noteValue(pattern: Pattern, value: unknown, isMajor: boolean): void {
    let feature = pattern.values.get(value);
    if (feature === undefined) {
      if (typeof value === 'string') {
        if (value.includes('#')) this.labels.add(value);
        const isName = value.length <= TEXT_LENGTH_MAX && !value.includes('#');
        if (!isName || pattern.values.size >= TEXTS_PER_PATTERN_MAX) return;
      }
      feature = this.features.named(`${pattern.key} = ${typeof value} ${value}`, isMajor);
      pattern.values.set(value, feature);
    }
    this.note(feature);
  }

  private visit(pattern: Pattern, value: unknown, depth: number): void {
    if (pattern.isIgnored) return;
    this.nodes++;
    if (typeof value === 'number') {
      this.noteValue(pattern, amountOf(value), pattern.values.size === 0);
      if (Number.isInteger(value)) this.offer(pattern, value);
    } else if (typeof value === 'object' && value !== null) {
      if (pattern.readIn !== this.reading) [pattern.readIn, pattern.objects] = [this.reading, 0];
      if (depth >= DEPTH_MAX || pattern.objects >= ITEMS_MAX || this.visited.has(value)) return;
      pattern.objects++;
      this.visited.add(value);
      this.queue.push([pattern, value, depth + 1]);
    } else if (typeof value === 'bigint') {
      this.noteValue(pattern, amountOf(Number(value)), false);
    } else if (typeof value !== 'function' && typeof value !== 'symbol') {
      this.noteValue(pattern, value, true);
      if (typeof value === 'string' && value.length <= TEXT_LENGTH_MAX) this.offer(pattern, value);
    }
  }

  private offer({ pool }: Pattern, value: number | string): void {
    if (pool.values.length < ITEMS_MAX && pool.values.push(value) === 1) this.pools.push(pool);
  }

  /** A thing's id is often only the key under which it is kept. */
  private offerKey(pattern: Pattern, key: unknown): void {
    if (typeof key !== 'number' && (typeof key !== 'string' || key.includes('#'))) return;
    this.offer(this.child(pattern, '(key)'), /^\d{1,15}$/.test(`${key}`) ? Number(key) : key);
  }

  private visitObject(pattern: Pattern, object: object, depth: number): void {
    let previous = Number.NaN;
    const visitChild = (child: Pattern, value: unknown) => {
      const bucket = typeof value === 'number' ? placeOf(value) : Number.NaN;
      const together = child.id * 0x9e3779 + previous * 2003 + bucket;
      if (!Number.isNaN(together)) this.neighbours.push(-1 - (together & 0x1fffffff));
      previous = bucket;
      this.visit(child, value, depth);
    };
    if (Array.isArray(object) || isTypedArray(object)) {
      const { length } = object;
      this.noteValue(pattern, bucketOf(length, 2), false);
      const isTuple = length <= TUPLE_LENGTH_MAX && typeof object[0] === 'number';
      const stride = Math.ceil(length / ITEMS_MAX);
      for (let at = 0; at < length; at += stride) {
        if (isTuple) visitChild(this.child(pattern, 'xyzw'[at]), object[at]);
        else this.visit(this.anyChild(pattern), object[at], depth);
      }
    } else if (object instanceof Map || object instanceof Set) {
      this.noteValue(pattern, bucketOf(object.size, 2), false);
      let count = 0;
      for (const [key, item] of object.entries()) {
        if (count++ === ITEMS_MAX) break;
        if (object instanceof Map) this.offerKey(pattern, key);
        this.visit(
          object instanceof Set ? this.anyChild(pattern) : this.child(pattern, key),
          item,
          depth,
        );
      }
    } else {
      pattern.exists ??= this.features.named(`${pattern.key} exists`, true);
      this.note(pattern.exists);
      if (Object.getPrototypeOf(object) !== Object.prototype) {
        forEachChild(object, (key, value) => visitChild(this.child(pattern, key), value));
      } else {
        // Several times faster. A getter that it calls can mislead the search, but no verdict.
        for (const key in object) {
          const child = this.child(pattern, key);
          if (child === pattern.any) this.offerKey(pattern, key);
          if (!child.isIgnored) visitChild(child, valueOrNothing(object, key));
        }
      }
    }
  }
}

function valueOrNothing(object: object, key: string): unknown {
  try {
    return Reflect.get(object, key);
  } catch {
    return undefined;
  }
}
