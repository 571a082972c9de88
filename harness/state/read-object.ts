// Says what one object holds. It changes nothing, and leaves nothing out without a word.
import { builtInName, isTypedArray, madeDistinct } from './built-ins.js';
import { type Lineage, lineageOf } from './class-of.js';
import {
  type Contents,
  contentsOf,
  isAbsent,
  NO_KEYS,
  STATE_VALUES_MAX,
  TOO_MANY_VALUES,
} from './contents.js';
import { isBareTypedArray } from './digest-typed-array.js';
import { callGetter, getterOf } from './getters.js';
import { areAlike, isUnique } from './hidden-class.js';
import { expectedLayout, hasGetter, knownLayout, learnLayout } from './known-layouts.js';
import type { Fields, Layout } from './layout.js';
import { isEnumerable, ownKeysOf } from './named-fields.js';
import { builtInContent, checkProxy, libraryContent, unreadable } from './special-objects.js';

/** Whether the getter of this name may be called. Otherwise its value is null. */
type MayCall = (name: string) => boolean;

/** A table of ids seldom keeps its layout for long, so only some of the unknown ones are learned. */
const MISSES_PER_LESSON = 31;
let misses = 0;

const ERROR_FIELDS = ['name', 'message', 'cause', 'errors'];

// One of each way in which an engine stores elements: anything, whole numbers or floats, with holes or none.
const BARE_ARRAYS = [[{}], [0], [0.5], ...[{}, 0, 0.5].map((item) => Array(1).fill(item))];
const [BARE_MAP, BARE_SET] = [new Map(), new Set()];

/** Whether it is known, without a search, to have nothing but its elements. */
export function isBareArray(array: object): boolean {
  for (let at = 0; at < BARE_ARRAYS.length; at++) {
    if (areAlike(array, BARE_ARRAYS[at])) return true;
  }
  return false;
}

function inheritedKeysOf(object: object, { prototypes }: Lineage): PropertyKey[] {
  const keys = new Set<PropertyKey>();
  for (const prototype of prototypes) {
    const symbols = Object.getOwnPropertySymbols(prototype).filter((key) =>
      isEnumerable(prototype, key),
    );
    for (const key of [...Object.keys(prototype), ...symbols]) {
      if (Object.hasOwn(object, key) || getterOf.call(object, key) || key === Symbol.toStringTag)
        continue;
      if (typeof Reflect.get(object, key) !== 'function') keys.add(key);
    }
  }
  return [...keys];
}

/** The getters of an object's classes. Those of the engine count only where there is no other. */
function inheritedGettersOf(object: object, { prototypes, builtIn }: Lineage): string[] {
  const owners = builtIn && prototypes.length === 0 ? [Object.getPrototypeOf(object)] : prototypes;
  return [...new Set(owners.flatMap(Object.getOwnPropertyNames))].filter((name) =>
    getterOf.call(object, name),
  );
}

/** @param hasContent Whether it is a collection, or a built-in that holds something. */
function fieldsOf(object: object, lineage: Lineage, hasContent: boolean): Fields {
  const keys: PropertyKey[] = [];
  const getters = new Set<PropertyKey>();
  const hiddenGetters: PropertyKey[] = [];
  for (const key of ownKeysOf(object, lineage)) {
    if (typeof key === 'symbol' && !isEnumerable(object, key)) continue;
    if (!getterOf.call(object, key)) keys.push(key);
    else if (isEnumerable(object, key) || Object.getOwnPropertyDescriptor(object, key)?.set) {
      getters.add(key);
    } else hiddenGetters.push(key);
  }
  const isError = object instanceof Error;
  const hasData =
    hasContent ||
    isError ||
    !!lineage.readPrivate ||
    keys.some((key) => typeof Reflect.get(object, key) !== 'function');
  if (lineage.prototypes.length > 0) keys.push(...inheritedKeysOf(object, lineage));
  if (isError) keys.push(...ERROR_FIELDS.filter((key) => !keys.includes(key)));
  const others = hasData ? [] : [...hiddenGetters, ...inheritedGettersOf(object, lineage)];
  for (const key of [...lineage.accessors, ...others]) {
    if (getterOf.call(object, key)) getters.add(key);
  }
  const names = [...keys, ...lineage.privateNames, ...getters];
  const mayRepeat = !!lineage.readPrivate || names.some((name) => typeof name === 'symbol');
  return {
    lineage,
    keys,
    getters: [...getters],
    names: mayRepeat ? madeDistinct(names.map(String)) : (names as string[]),
  };
}

function valuesOf(object: object, fields: Fields, isListed: boolean, mayCall: MayCall): unknown[] {
  const { lineage, keys, getters, names } = fields;
  // Getters come first, since one may fill a cache among the fields.
  const answers = getters.map((key, at) => {
    const name = names[names.length - getters.length + at];
    return mayCall(name) ? callGetter(object, key, name) : null;
  });
  const values = isListed
    ? Object.values(object)
    : keys.map((key) => (object as Record<PropertyKey, unknown>)[key]);
  if (lineage.readPrivate) values.push(...lineage.readPrivate(object));
  return answers.length > 0 ? values.concat(answers) : values;
}

/** A collection with fields of its own holds both. */
function joined(content: Contents, names: string[], values: unknown[]): Contents {
  if (content.kind === 'map') {
    const keys = [...content.keys, ...names.map((name) => `(${name})`)];
    return contentsOf('map', keys, [...content.values, ...values]);
  }
  if (content.kind === 'array') {
    const keys = [...Array.from(content.values.keys(), String), 'length', ...names];
    return contentsOf('object', keys, [...content.values, content.values.length, ...values]);
  }
  const [value] = content.values;
  const whole = isTypedArray(value)
    ? new (Reflect.get(globalThis, builtInName(value)))(
        value.buffer,
        value.byteOffset,
        value.length,
      )
    : value;
  const [key, held] =
    content.kind === 'set' ? ['(members)', new Set(content.values)] : ['(value)', whole];
  return contentsOf('object', [key, ...names], [held, ...values]);
}

function withFields(
  object: object,
  content: Contents,
  fields: Fields,
  values: unknown[],
): Contents {
  const { names, lineage } = fields;
  // What a collection adds is often just behaviour, such as a comparator.
  const contents = values.every((value) => isAbsent(value, object))
    ? content
    : joined(content, names, values);
  // A copy holds a date as a text, which can have no class.
  const isText = contents.kind === 'leaf' && typeof contents.values[0] === 'string';
  if (!isText) contents.type = lineage.type;
  return contents;
}

function examine(object: object, lineage: Lineage, mayCall: MayCall): Contents {
  const whole = libraryContent(object, lineage, mayCall);
  if (whole) return Object.assign(whole, { type: lineage.type });
  const content = builtInContent(object, lineage);
  if (content && content.values.length > STATE_VALUES_MAX) throw TOO_MANY_VALUES;
  const fields = fieldsOf(object, lineage, !!content);
  const values = valuesOf(object, fields, false, mayCall);
  if (content) return withFields(object, content, fields, values);
  const { builtIn, prototypes, type } = lineage;
  const isClosed = builtIn && builtIn !== 'EventTarget' && prototypes.length === 0;
  if (isClosed && values.every((value) => typeof value === 'function')) {
    throw unreadable(builtInName(object) === 'Object' ? `native ${builtIn}` : builtInName(object));
  }
  if (values.length === 0) checkProxy(object);
  // Which getters are called depends on whether the fields hold data.
  const hasOnlyFunctions =
    fields.keys.length > 0 && fields.keys.every((_, at) => typeof values[at] === 'function');
  if (!builtIn && !hasOnlyFunctions) learnLayout(object, fields);
  return contentsOf('object', fields.names, values, type);
}

function readByLayout(object: object, layout: Layout, mayCall: MayCall): Contents | undefined {
  const { keys, names, isListed, lineage } = layout;
  if (names.length === 0) checkProxy(object);
  const isSimple = isListed && keys.length === names.length;
  const values = isSimple ? Object.values(object) : valuesOf(object, layout, isListed, mayCall);
  if (values.length !== names.length) return undefined;
  return contentsOf('object', names, values, lineage.type, layout);
}

/** What needs no search, since it was built like an object that is known. */
function readBare(object: object): Contents | undefined {
  if (object instanceof Map && areAlike(object, BARE_MAP)) {
    return contentsOf('map', [...object.keys()], [...object.values()]);
  }
  if (object instanceof Set && areAlike(object, BARE_SET)) {
    return contentsOf('set', NO_KEYS, [...object]);
  }
  const isBare = isTypedArray(object) && isBareTypedArray(object);
  return isBare ? contentsOf('leaf', NO_KEYS, [object]) : undefined;
}

/** Needs no layout, for a plain object with nothing but data under names. */
function readTable(object: object, { prototypes, builtIn }: Lineage): Contents | undefined {
  if (builtIn || prototypes.length > 0) return undefined;
  const names = Object.getOwnPropertyNames(object);
  if (Object.getOwnPropertySymbols(object).length > 0 || hasGetter(object, names)) return undefined;
  if (names.length === 0) checkProxy(object);
  return contentsOf(
    'object',
    names,
    names.map((name) => (object as Record<string, unknown>)[name]),
  );
}

const always = () => true;

/** Throws a Refusal for what cannot be read. The values of an array are that array itself. */
export function readObject(object: object, mayCall: MayCall = always): Contents {
  if (Array.isArray(object)) {
    if (object.length > STATE_VALUES_MAX) throw TOO_MANY_VALUES;
    if (isBareArray(object)) return contentsOf('array', NO_KEYS, object);
    return examine(object, lineageOf(Object.getPrototypeOf(object)), mayCall);
  }
  const expected = expectedLayout(object);
  const contents = (expected && readByLayout(object, expected, mayCall)) ?? readBare(object);
  if (contents) return contents;
  const lineage = lineageOf(Object.getPrototypeOf(object));
  const table = isUnique(object) && readTable(object, lineage);
  if (table) return table;
  const layout = lineage.builtIn ? undefined : knownLayout(object, lineage);
  if (layout) return readByLayout(object, layout, mayCall) ?? examine(object, lineage, mayCall);
  const isLearned = ++misses % MISSES_PER_LESSON === 0;
  return (!isLearned && readTable(object, lineage)) || examine(object, lineage, mayCall);
}
