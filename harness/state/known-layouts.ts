// Remembers which fields objects have, so that only the first of many alike is examined.
import type { Lineage } from './class-of.js';
import { getterOf } from './getters.js';
import { areAlike, canCompare } from './hidden-class.js';
import type { Fields, Layout } from './layout.js';
import { textDigest } from './text-digest.js';
import { keyLowOf } from './words.js';

/** Tables of ids seldom come back as they were, so what is remembered needs bounds. */
const FIRST_KEYS_MAX = 1000;
const LAYOUTS_MAX = 16;
const INDEX = /^\d+$/;

/** By lineage and first key. */
const layouts = new WeakMap<Lineage, Map<string | undefined, Layout[]>>();
/** Undefined between readings. */
let withExamples: Layout[] | undefined;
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

function hasGetter(object: object, keys: PropertyKey[]): boolean {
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
  // A hidden class says nothing of numbered keys.
  if (withExamples && canCompare(object) && !INDEX.test(names[0])) {
    if (!layout.example) withExamples.push(layout);
    layout.example = object;
  }
  return layout;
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
  let layout: Layout | undefined;
  for (let at = 0; !layout && at < candidates.length; at++) {
    const { example } = candidates[at];
    if (example && areAlike(object, example)) layout = candidates[at];
  }
  layout ??= findByKeys(object, candidates);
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
    notSmallIn: 0,
    uses: 0,
    compiled: undefined,
    shortcut: undefined,
    example: undefined,
    next: undefined,
  };
  byFirstKey.set(firstKey, [layout, ...(byFirstKey.get(firstKey) ?? [])].slice(0, LAYOUTS_MAX));
}

/** Wraps one reading of a state, during which the state does not change. */
export function reading<Result>(read: () => Result): Result {
  // A getter can lead here again, through a shim that digests its arguments.
  if (withExamples) throw new Error('A state is being read already.');
  withExamples = [];
  readingNumber++;
  try {
    return read();
  } finally {
    for (const layout of withExamples) layout.example = layout.shortcut = undefined;
    withExamples = latest = undefined;
  }
}
