// Remembers which fields objects have, so that only the first of many alike is examined.
import type { Lineage } from './class-of.js';
import { getterOf } from './getters.js';
import { areAlike, isUnique, replicaOf } from './hidden-class.js';
import type { Fields, Layout } from './layout.js';
import { textDigest } from './text-digest.js';
import { keyLowOf } from './words.js';

/** Tables of ids seldom come back as they were, so what is remembered needs bounds. */
const FIRST_KEYS_MAX = 1000;
const LAYOUTS_MAX = 16;
/** Objects of one layout come from a literal, from a restored copy, and seldom from much else. */
const REPLICAS_MAX = 4;
/** To build a replica costs as much as some tens of misses, and more with each field. */
const REPLICA = { misses: 32, fieldsMax: 40 };
const INDEX = /^\d+$/;

/** By lineage and first key. */
const layouts = new WeakMap<Lineage, Map<string | undefined, Layout[]>>();
const withLiveExamples: Layout[] = [];
let isReading = false;
export let readingNumber = 0;
let latest: Layout | undefined;

function firstKeyOf(object: object): string | undefined {
  for (const key in object) return key;
  return undefined;
}

function areSame(keys: PropertyKey[], others: PropertyKey[]): boolean {
  if (keys.length !== others.length) return false;
  for (let at = 0; at < keys.length; at++) if (keys[at] !== others[at]) return false;
  return true;
}

export function hasGetter(object: object, keys: PropertyKey[]): boolean {
  for (let at = 0; at < keys.length; at++) if (getterOf.call(object, keys[at])) return true;
  return false;
}

/** Asks the object for its keys, which any engine can do. */
function findByKeys(object: object, candidates: Layout[]): Layout | undefined {
  const names = Object.getOwnPropertyNames(object);
  const symbols = Object.getOwnPropertySymbols(object);
  let layout: Layout | undefined;
  for (let at = 0; !layout && at < candidates.length; at++) {
    const { ownNames, ownSymbols } = candidates[at];
    if (areSame(names, ownNames) && areSame(symbols, ownSymbols)) layout = candidates[at];
  }
  if (!layout || hasGetter(object, names) || hasGetter(object, symbols)) return undefined;
  // Some engines show no hidden class, and none says anything of numbered keys.
  const isExample = areAlike(object, object) && !isUnique(object) && !INDEX.test(names[0]);
  if (isReading && isExample) takeExample(layout, object);
  return layout;
}

function takeExample(layout: Layout, object: object): void {
  const { lineage, ownNames, replicas } = layout;
  const misses = ++layout.misses;
  // Ever more seldom, since some objects have no replica.
  const isDue = misses >= REPLICA.misses && (misses & (misses - 1)) === 0;
  if (isDue && lineage.prototypes.length === 0 && ownNames.length <= REPLICA.fieldsMax) {
    const replica = replicaOf(object, ownNames);
    if (replica && replicas.unshift(replica) > REPLICAS_MAX) replicas.pop();
  }
  withLiveExamples.push(layout);
  layout.example = object;
}

function findByExample(object: object, candidates: Layout[]): Layout | undefined {
  for (const layout of candidates) {
    if (layout.example && areAlike(object, layout.example)) return layout;
    for (const replica of layout.replicas) {
      if (replica === layout.example || !areAlike(object, replica)) continue;
      layout.example = replica;
      return layout;
    }
  }
  return undefined;
}

/** Objects come in a rhythm, such as a position and a velocity for each unit. */
export function expectedLayout(object: object): Layout | undefined {
  const layout = latest?.next;
  if (layout?.example === undefined || !areAlike(object, layout.example)) return undefined;
  latest = layout;
  return layout;
}

/** The object has this layout unless it is listed, and `Object.values` gives another number of values. */
export function knownLayout(object: object, lineage: Lineage): Layout | undefined {
  const candidates = layouts.get(lineage)?.get(firstKeyOf(object));
  if (!candidates) return undefined;
  const layout = findByExample(object, candidates) ?? findByKeys(object, candidates);
  if (layout?.isListed) {
    if (latest) latest.next = layout;
    latest = layout;
  }
  return layout;
}

export function learnLayout(object: object, fields: Fields): void {
  const { lineage, keys, getters, names } = fields;
  const ownNames = Object.getOwnPropertyNames(object);
  const ownSymbols = Object.getOwnPropertySymbols(object);
  if (hasGetter(object, ownNames) || hasGetter(object, ownSymbols)) return;
  const keyWords = new Int32Array(2 * names.length);
  for (const [at, name] of names.entries()) {
    keyWords[2 * at] = keyLowOf(textDigest(name));
    keyWords[2 * at + 1] = textDigest(name).high;
  }
  const byFirstKey = layouts.get(lineage) ?? new Map<string | undefined, Layout[]>();
  layouts.set(lineage, byFirstKey);
  if (byFirstKey.size >= FIRST_KEYS_MAX) byFirstKey.clear();
  const firstKey = firstKeyOf(object);
  const isListed = areSame(keys, Object.keys(object));
  const layout: Layout = {
    lineage,
    keys,
    getters,
    names,
    ownNames,
    ownSymbols,
    keyWords,
    isListed,
    hints: names.map(() => undefined),
    notSmallUntil: 0,
    uses: 0,
    compiled: undefined,
    example: undefined,
    replicas: [],
    misses: 0,
    next: undefined,
  };
  byFirstKey.set(firstKey, [layout, ...(byFirstKey.get(firstKey) ?? [])].slice(0, LAYOUTS_MAX));
}

/** Wraps one reading of a state, during which the state does not change. */
export function reading<Result>(read: () => Result): Result {
  // A getter can lead here again, through a shim that digests its arguments.
  if (isReading) throw new Error('A state is being read already.');
  isReading = true;
  readingNumber++;
  try {
    return read();
  } finally {
    for (let layout = withLiveExamples.pop(); layout; layout = withLiveExamples.pop()) {
      layout.example = layout.replicas[0];
    }
    isReading = false;
    latest = undefined;
  }
}
