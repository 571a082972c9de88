// The quick way to digest: walk state as a tree, and keep no track of what has been seen. It gives up
// on cycles, long lists and heavy sharing, by rules that hold alike for all states that are equal.
import { addTypedArray } from './add-typed-array.js';
import { compileFit } from './ask-object.js';
import { isTypedArray } from './built-ins.js';
import type { ClassName } from './class-of.js';
import { type Contents, FIELD_NAME, LARGE, STATE_VALUES_MAX, standInFor } from './contents.js';
import {
  addLeaf,
  addPrimitive,
  addStaged,
  childPath,
  laneBelow,
  MEMBER,
  mix,
  SALT,
  STAGED_MAX,
  stagedLanes,
  stagedNumbers,
  stagedPaths,
  sums,
} from './digest-sums.js';
import { areAlike, hasHiddenClasses } from './hidden-class.js';
import { type Pending, readIgnoring } from './ignore.js';
import { adoptLayout, fieldAt, layoutAlike, type Site, siteNamed } from './layouts.js';
import {
  isBareArray,
  isBareMap,
  isBareSet,
  isBareTypedArray,
  namesIfBare,
  readObject,
} from './read-object.js';
import { compileShape } from './shapes.js';
import { textDigest } from './text-digest.js';

const DEPTH_MAX = 64;
/** Sharing multiplies paths with each level, so many objects far down are a sign of it. */
const DEEP = 10;
const DEEP_OBJECTS_MAX = 10_000;
const USES_BEFORE_COMPILING = 50;
const MISSES_PER_LESSON = 31;
const NO_TREE = Symbol('no tree');
const NOTHING_PENDING: never[] = [];
const root = siteNamed('');

/** What a walk finds beside the sums. */
export interface Findings {
  /** Pairs of a place and the id of the class whose instance is there. */
  classes: number[];
  /** The patterns that have covered something. */
  matched: Set<string>;
  /** The names of the fields that held functions, with '' for an item or an entry. */
  functionKeys: Set<string>;
}

let found: Findings;
let deepObjects = 0;
let valuesChecked = 0;
let onLarge: (() => void) | undefined;

function checkSize(): void {
  if (sums.values > STATE_VALUES_MAX) throw NO_TREE;
  valuesChecked = STATE_VALUES_MAX;
  onLarge?.();
}

const needsNoChecks = (depth: number) => depth < DEEP && sums.values <= valuesChecked;

function addClass(path: number, lane: number, type: ClassName | undefined): void {
  if (type) found.classes.push(path ^ lane, type.id);
}

/** Adds a field that holds a function or a symbol, unless it is passed over. */
function addField(path: number, lane: number, name: string, value: unknown): boolean {
  const standIn = standInFor(value);
  if (standIn === undefined) found.functionKeys.add(FIELD_NAME.test(name) ? name : '');
  else addPrimitive(path, lane, standIn);
  return standIn !== undefined;
}

function add(
  path: number,
  lane: number,
  value: unknown,
  site: Site,
  depth: number,
  pending?: Pending,
): void {
  if (typeof value === 'object' && value !== null) {
    if (pending) addIgnoring(path, lane, value, site, depth + 1, pending);
    else addObject(path, lane, value, site, depth + 1);
  } else if (typeof value !== 'function' && typeof value !== 'symbol') {
    addPrimitive(path, lane, value);
  } else if (!addField(path, lane, '', value)) {
    addPrimitive(path, lane, undefined);
  }
}

function addItems(
  path: number,
  lane: number,
  items: readonly unknown[],
  site: Site,
  depth: number,
  below?: (Pending | undefined)[],
) {
  const { length } = items;
  sums.values += length;
  if (sums.values > valuesChecked) checkSize();
  addLeaf(path ^ SALT.array, lane, length, 0);
  const lanes = laneBelow(lane);
  for (let index = 0; index < length; index++) {
    const item = items[index];
    const place = childPath(path, index);
    if (typeof item === 'number') {
      if (sums.staged === STAGED_MAX) addStaged();
      const at = sums.staged++;
      stagedNumbers[at] = item;
      stagedPaths[at] = place;
      stagedLanes[at] = lanes + index;
    } else if (typeof item === 'object' && item !== null && below === undefined) {
      // Most lists hold objects of one layout, which then skip the tests for every other sort.
      const usual = depth < DEEP ? site.examples[0] : undefined;
      const fits =
        usual?.layout.add !== undefined &&
        (hasHiddenClasses ? areAlike(item, usual.object) : (usual.fits ?? compileFit(usual))(item));
      if (!(fits && usual.layout.add?.(place, (lanes + index) | 0, item, depth + 1))) {
        addObject(place, (lanes + index) | 0, item, site, depth + 1);
      }
    } else {
      add(place, (lanes + index) | 0, item, site, depth, below?.[index]);
    }
  }
}

/** A Set's member, or an entry whose key has no name, is known by its content and has no path. */
function addMember(
  path: number,
  lane: number,
  key: unknown,
  value: unknown,
  site: Site,
  depth: number,
  pending?: Pending,
) {
  addStaged();
  const { main, extra } = sums;
  const { classes } = found;
  const firstClass = classes.length;
  if (key !== undefined) add(~MEMBER, 0, key, site, depth);
  add(MEMBER, 0, value, site, depth, pending);
  addStaged();
  const low = (sums.main - main) | 0;
  const high = (sums.extra - extra) | 0;
  sums.main = main;
  sums.extra = extra;
  addLeaf(path ^ MEMBER, lane, low, high);
  for (let at = firstClass; at < classes.length; at += 2)
    classes[at] = mix(classes[at] + low) ^ path;
}

function addEntry(
  path: number,
  lane: number,
  key: unknown,
  value: unknown,
  site: Site,
  depth: number,
  pending?: Pending,
) {
  if (typeof key === 'string') {
    const { low, high } = textDigest(key);
    add(childPath(path, low), (laneBelow(lane) + high) | 0, value, site, depth, pending);
  } else if (typeof key === 'number' && key !== 0 && (key | 0) === key) {
    add(childPath(~path, key), (laneBelow(lane) + key) | 0, value, site, depth, pending);
  } else {
    addMember(path, lane, key, value, site, depth, pending);
  }
}

function addSize(path: number, lane: number, salt: number, size: number): void {
  sums.values += size;
  if (sums.values > valuesChecked) checkSize();
  addLeaf(path ^ salt, lane, size, 0);
}

/** @param source The values in order, or the object that has them. */
function addFields(
  path: number,
  lane: number,
  names: string[],
  source: object,
  site: Site,
  depth: number,
  below?: (Pending | undefined)[],
) {
  sums.values += names.length;
  if (sums.values > valuesChecked) checkSize();
  const isList = Array.isArray(source);
  const lanes = laneBelow(lane);
  let isEmpty = true;
  for (let at = 0; at < names.length; at++) {
    const name = names[at];
    const value = isList ? source[at] : (source as Record<string, unknown>)[name];
    const field = fieldAt(site, at, name);
    if (value === undefined) continue;
    const place = childPath(path, field.low);
    const placeLane = (lanes + field.high) | 0;
    if (typeof value === 'object' && value !== null && below === undefined) {
      addObject(place, placeLane, value, field.site, depth + 1);
    } else if (typeof value !== 'function' && typeof value !== 'symbol') {
      add(place, placeLane, value, field.site, depth, below?.[at]);
    } else if (!addField(place, placeLane, name, value)) {
      continue;
    }
    isEmpty = false;
  }
  if (isEmpty) addLeaf(path ^ SALT.object, lane, 0, 0);
}

function addContents(
  path: number,
  lane: number,
  contents: Contents,
  site: Site,
  depth: number,
  below?: (Pending | undefined)[],
) {
  const { kind, keys, values } = contents;
  addClass(path, lane, contents.type);
  if (kind === 'array') return addItems(path, lane, values, site, depth, below);
  if (kind === 'leaf') {
    sums.values++;
    return isTypedArray(values[0])
      ? addTypedArray(path, lane, values[0])
      : addPrimitive(path, lane, values[0]);
  }
  const pending = below ?? NOTHING_PENDING;
  if (kind !== 'object') {
    addSize(path, lane, SALT[kind], values.length);
    for (let at = 0; at < values.length; at++) {
      if (kind === 'map') addEntry(path, lane, keys[at], values[at], site, depth, pending[at]);
      else addMember(path, lane, undefined, values[at], site, depth, pending[at]);
    }
    return;
  }
  addFields(path, lane, keys as string[], values, site, depth, below);
}

function checkDepth(depth: number): void {
  if (depth > DEPTH_MAX || ++deepObjects > DEEP_OBJECTS_MAX) throw NO_TREE;
}

function addIgnoring(
  path: number,
  lane: number,
  object: object,
  site: Site,
  depth: number,
  pending: Pending,
) {
  if (depth > DEEP) checkDepth(depth);
  const { contents, below } = readIgnoring(object, pending, found.matched);
  addContents(path, lane, contents, site, depth, below);
}

function addOther(path: number, lane: number, object: object, site: Site, depth: number): void {
  // A table of ids has no layout to learn, so only now and then is a plain object examined for one.
  const names =
    ++site.misses % MISSES_PER_LESSON !== 0 && !Array.isArray(object) && namesIfBare(object, site);
  if (names) {
    addFields(path, lane, names, object, site, depth);
  } else if (object instanceof Map && isBareMap(object)) {
    addSize(path, lane, SALT.map, object.size);
    for (const [key, value] of object) addEntry(path, lane, key, value, site, depth);
  } else if (object instanceof Set && isBareSet(object)) {
    addSize(path, lane, SALT.set, object.size);
    for (const member of object) addMember(path, lane, undefined, member, site, depth);
  } else {
    const contents = readObject(object);
    if (contents.kind === 'object') adoptLayout(contents.keys, object, site);
    addContents(path, lane, contents, site, depth);
  }
}

function addObject(path: number, lane: number, object: object, site: Site, depth: number): void {
  if (depth > DEEP) checkDepth(depth);
  if (Array.isArray(object)) {
    if (isBareArray(object)) addItems(path, lane, object, site, depth);
    else addOther(path, lane, object, site, depth);
    return;
  }
  if (ArrayBuffer.isView(object) && isTypedArray(object) && isBareTypedArray(object)) {
    sums.values++;
    addTypedArray(path, lane, object);
    return;
  }
  if (sums.values > valuesChecked) checkSize();
  const layout = layoutAlike(object, site);
  if (layout?.add?.(path, lane, object, depth)) return;
  if (layout && layout.uses < Infinity && ++layout.uses > USES_BEFORE_COMPILING) {
    layout.uses = Infinity;
    layout.add = compileShape(layout, { addObject, addField, addClass, needsNoChecks });
  }
  addOther(path, lane, object, site, depth);
}

/** Adds a state to the sums. False if it is no small enough tree, or holds what cannot be read. */
export function addTree(
  state: unknown,
  pending: Pending | undefined,
  findings: Findings,
  hearsOfSize?: () => void,
): boolean {
  found = findings;
  deepObjects = 0;
  // A tree is read ten times as fast as a graph.
  valuesChecked = 10 * LARGE;
  onLarge = hearsOfSize;
  try {
    add(1, 0, state, root, 0, pending);
  } catch {
    // The walk of the graph knows its paths, so it can say where a problem is.
    return false;
  }
  addStaged();
  return sums.values <= STATE_VALUES_MAX;
}
