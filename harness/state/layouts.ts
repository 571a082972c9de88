// Remembers which fields objects have, so that only the first of many alike is examined.
import { type Lineage, lineageOf } from './class-of.js';
import { type Fields, hasGetter } from './fields.js';
import { areAlike, isUnique, replicaOf } from './hidden-class.js';
import { type Kind, keyLowOf, textDigest } from './words.js';

/** A field of a layout, or the items of what is there. The next object at a site is mostly like the last. */
export class Site {
  layout: Layout | undefined = undefined;
  /** For what an object with no layout holds. */
  items: Site | undefined = undefined;
  /** How many more of its objects are not tried as small trees, since one was none. */
  skips = 0;
}

/** The fields of objects that have no getters of their own, or a sort of collection that has no fields. */
export class Layout {
  readonly keyWords: Int32Array;
  /** Whether `Object.values` gives just the values of the fields' keys. */
  readonly isListed: boolean;
  readonly sites: Site[];
  /** For a reader that keeps no sites: that of the object which it reads after one of these. */
  readonly next = new Site();
  uses = 0;
  /** Does what the walk does for a small tree, and is given the walk. */
  compiled: ((walk: object, object: object, site: Site, depth: number) => boolean) | undefined =
    undefined;
  /** An object that has it. One of the game's own can change, so it serves during one reading only. */
  example: object | undefined = undefined;
  /** Examples that last, one for each way in which such objects were built. */
  readonly replicas: object[] = [];
  /** How often no example fitted. */
  misses = 0;

  constructor(
    readonly kind: Kind,
    readonly fields: Fields = { lineage: lineageOf(null), keys: [], getters: [], names: [] },
    readonly ownNames: string[] = [],
    readonly ownSymbols: symbol[] = [],
    listed: string[] = [],
  ) {
    const words = fields.names.map(textDigest);
    this.keyWords = Int32Array.from(words.flatMap((key) => [keyLowOf(key), key.high]));
    this.isListed = areSame(fields.keys, listed);
    this.sites = words.map(() => new Site());
  }
}

/** Tables of ids seldom come back as they were, so what is remembered needs bounds. */
const FIRST_KEYS_MAX = 1000;
const LAYOUTS_MAX = 16;
/** Objects of one layout come from a literal, from a restored copy, and seldom from much else. */
const REPLICAS_MAX = 4;
/** To build a replica costs as much as some tens of misses, and more with each field. */
const REPLICA = { misses: 32, fieldsMax: 40 };
const INDEX = /^\d+$/;

const bare = (kind: Kind, example: object) => Object.assign(new Layout(kind), { example });
// One of each way in which an engine stores items: anything, whole numbers or floats, with holes or none.
const BARE_ARRAYS = [{}, 0, 0.5].flatMap((item) => [
  bare('array', [item]),
  bare('array', Array(1).fill(item)),
]);
/** By the name of the built-in. */
const bareOthers = new Map([
  ['Map', [bare('map', new Map())]],
  ['Set', [bare('set', new Set())]],
]);
/** All but halves, which are read as floats. */
const TYPED_ARRAY = /^(Big)?(Int|Uint|Float(?!16))\d+(Clamped)?Array$/;

/** By lineage and first key. */
const layouts = new WeakMap<Lineage, Map<string | undefined, Layout[]>>();
const withLiveExamples: Layout[] = [];
let isReading = false;
let upcoming = new Site();

function firstKeyOf(object: object): string | undefined {
  for (const key in object) return key;
  return undefined;
}

function areSame(keys: PropertyKey[], others: PropertyKey[]): boolean {
  if (keys.length !== others.length) return false;
  for (let at = 0; at < keys.length; at++) if (keys[at] !== others[at]) return false;
  return true;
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
  const { fields, ownNames, replicas } = layout;
  const misses = ++layout.misses;
  // Ever more seldom, since some objects have no replica.
  const isDue = misses >= REPLICA.misses && (misses & (misses - 1)) === 0;
  if (isDue && fields.lineage.prototypes.length === 0 && ownNames.length <= REPLICA.fieldsMax) {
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

function bareLayoutsOf(builtIn: string): Layout[] {
  const known = bareOthers.get(builtIn);
  if (known) return known;
  const made = TYPED_ARRAY.test(builtIn)
    ? [bare('leaf', new (Reflect.get(globalThis, builtIn))())]
    : [];
  bareOthers.set(builtIn, made);
  return made;
}

function search(object: object): Layout | undefined {
  if (Array.isArray(object)) return findByExample(object, BARE_ARRAYS);
  const lineage = lineageOf(Object.getPrototypeOf(object));
  if (lineage.builtIn) return findByExample(object, bareLayoutsOf(lineage.builtIn));
  if (lineage.prototypes.length === 0 && isUnique(object)) return undefined;
  const candidates = layouts.get(lineage)?.get(firstKeyOf(object));
  return candidates && (findByExample(object, candidates) ?? findByKeys(object, candidates));
}

/** The object has this layout unless it is listed, and `Object.values` gives another number of values. */
export function layoutAt(object: object, site: Site): Layout | undefined {
  const usual = site.layout;
  if (usual?.example !== undefined && areAlike(object, usual.example)) return usual;
  const layout = search(object);
  if (layout?.isListed) site.layout = layout;
  return layout;
}

/** Objects come in a rhythm, such as a position and a velocity for each unit. */
export function nextLayout(object: object): Layout | undefined {
  const layout = layoutAt(object, upcoming);
  if (layout) upcoming = layout.next;
  return layout;
}

export function learnLayout(object: object, fields: Fields): void {
  const names = Object.getOwnPropertyNames(object);
  const symbols = Object.getOwnPropertySymbols(object);
  if (hasGetter(object, names) || hasGetter(object, symbols)) return;
  const byFirstKey = layouts.get(fields.lineage) ?? new Map<string | undefined, Layout[]>();
  layouts.set(fields.lineage, byFirstKey);
  if (byFirstKey.size >= FIRST_KEYS_MAX) byFirstKey.clear();
  const firstKey = firstKeyOf(object);
  const layout = new Layout('object', fields, names, symbols, Object.keys(object));
  byFirstKey.set(firstKey, [layout, ...(byFirstKey.get(firstKey) ?? [])].slice(0, LAYOUTS_MAX));
}

/** Wraps one reading of a state, during which the state does not change. */
export function reading<Result>(read: () => Result): Result {
  // A getter can lead here again, through a shim that digests its arguments.
  if (isReading) throw new Error('A state is being read already.');
  isReading = true;
  try {
    return read();
  } finally {
    for (let layout = withLiveExamples.pop(); layout; layout = withLiveExamples.pop()) {
      layout.example = layout.replicas[0];
    }
    isReading = false;
  }
}
