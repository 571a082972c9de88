// Which of an object's properties are its fields, and their values.
import { isObject, isTypedArray, madeDistinct, Refusal, type TypedArray } from './built-ins.js';
import { type Lineage, WRITTEN_IN_JAVASCRIPT } from './class-of.js';
import { declarations } from './declarations.js';

/** Whether the getter of this name may be called. Otherwise its value is null. */
export type MayCall = (name: string) => boolean;

/** Where an object's values are. */
export interface Fields {
  lineage: Lineage;
  /** Of the fields that hold data, own or inherited. */
  keys: PropertyKey[];
  getters: PropertyKey[];
  /** Of the data, then of the private fields, and then of the getters. */
  names: string[];
}

/** Listing a typed array's keys makes a text of each index. */
const LISTED_LENGTH_MAX = 256;
const INDEX = /^(0|[1-9]\d*)$/;
const LISTENER_KEYS = Reflect.ownKeys(new EventTarget());
const PRINTED_KEY = /([\w$]+)\]?:|'((?:[^'\\]|\\.)*)'\]?:/g;
const ERROR_FIELDS = ['name', 'message', 'cause', 'errors'];
const COMPARED_DEPTH = 4;
const inspect = globalThis.process?.getBuiltinModule?.('node:util').inspect;

const isEnumerable = (object: object, key: PropertyKey) =>
  Object.prototype.propertyIsEnumerable.call(object, key);

const getterOf: (this: object, key: PropertyKey) => unknown = Reflect.get(
  Object.prototype,
  '__lookupGetter__',
);

export function hasGetter(object: object, keys: PropertyKey[]): boolean {
  for (let at = 0; at < keys.length; at++) if (getterOf.call(object, keys[at])) return true;
  return false;
}

/** Only `inspect` lists names without indexes. A browser lacks it, and tries those that the code has. */
function likelyNamesOf(array: TypedArray): string[] {
  if (!inspect) return declarations()?.fieldNames ?? [];
  const options = { depth: 0, maxArrayLength: 0, maxStringLength: 0, customInspect: false };
  const printed = inspect(array, { ...options, showHidden: true }).matchAll(PRINTED_KEY);
  return [...new Set(Array.from(printed, ([, plain, quoted]) => plain ?? quoted))];
}

function namedKeysOf(array: TypedArray): PropertyKey[] {
  if (array.length <= LISTED_LENGTH_MAX) return Reflect.ownKeys(array).slice(array.length);
  const names = likelyNamesOf(array).filter((name) => Object.hasOwn(array, name));
  return [...names.filter((name) => !INDEX.test(name)), ...Object.getOwnPropertySymbols(array)];
}

function ownKeysOf(object: object, lineage: Lineage): PropertyKey[] {
  if (isTypedArray(object)) return namedKeysOf(object);
  // Together these two are quicker than `Reflect.ownKeys`.
  const keys: (string | symbol)[] = Object.getOwnPropertyNames(object);
  keys.push(...Object.getOwnPropertySymbols(object));
  if (Array.isArray(object)) {
    // Indexes come first, then `length`. A proxy may list them in another order.
    const named = keys.indexOf('length') === object.length ? keys.slice(object.length) : keys;
    return named.filter((key) => typeof key === 'symbol' || !(key === 'length' || INDEX.test(key)));
  }
  const { builtIn, prototypes } = lineage;
  if (builtIn === undefined) return keys;
  // What an engine keeps on its built-ins, such as an error's stack, differs between engines.
  const hasInsides = prototypes.length === 0 && WRITTEN_IN_JAVASCRIPT.test(builtIn);
  return keys.filter((key) =>
    typeof key === 'symbol'
      ? !hasInsides && !LISTENER_KEYS.includes(key)
      : isEnumerable(object, key) && !(key === 'stack' && object instanceof Error),
  );
}

/** Tells whether a getter has added a field, such as a cache. An object with no getters is spared it. */
export const keyCountOf = (object: object, { getters, lineage }: Fields): number =>
  getters.length > 0 ? ownKeysOf(object, lineage).length : 0;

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
export function fieldsOf(object: object, lineage: Lineage, hasContent: boolean): Fields {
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

/** A getter may well answer with a new copy each time. */
function isSameAnswer(first: unknown, second: unknown, depth: number): boolean {
  if (Object.is(first, second) || typeof first === 'function') return true;
  if (!isObject(first) || !isObject(second)) return false;
  if (depth === 0) return true;
  const [left, right] = [first, second].map((answer) =>
    answer instanceof Map || answer instanceof Set
      ? [...answer]
      : Object.values(Object.getOwnPropertyDescriptors(answer)).map(({ value }) => value),
  );
  return (
    left.length === right.length &&
    left.every((item, at) => isSameAnswer(item, right[at], depth - 1))
  );
}

export function callGetter(object: object, key: PropertyKey, name: string): unknown {
  const advice = 'Return the data behind it, or list the path under `ignore`.';
  let answers: unknown[];
  try {
    answers = [Reflect.get(object, key), Reflect.get(object, key)];
  } catch (error) {
    throw new Refusal(`has a getter that throws (${error})`, advice, name);
  }
  if (isSameAnswer(answers[0], answers[1], COMPARED_DEPTH)) return answers[0];
  throw new Refusal('has a getter that answers differently each time', advice, name);
}

export function valuesOf(
  object: object,
  fields: Fields,
  isListed: boolean,
  mayCall: MayCall,
): unknown[] {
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
