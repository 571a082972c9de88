// Says what one object holds. It changes nothing, and leaves nothing out without a word.
import { builtInName, isObject, isTypedArray, type TypedArray } from './built-ins.js';
import { type Lineage, lineageOf, WRITTEN_IN_JAVASCRIPT } from './class-of.js';
import {
  type Contents,
  FIELD_NAME,
  isAbsent,
  STATE_VALUES_MAX,
  TOO_MANY_VALUES,
} from './contents.js';
import { callGetter, getterOf, isStoredField } from './getters.js';
import { areAlike } from './hidden-class.js';
import { fieldAt, knownLayout, learnLayout, type Site } from './layouts.js';
import { builtInContent, libraryContent, unreadable } from './special-objects.js';

/** The only way to find the named fields of a typed array is to list all its indexes too. */
const TYPED_LENGTH_SEARCHED_MAX = 256;
const NONE: never[] = [];
const INDEX = /^(0|[1-9]\d*)$/;
const ERROR_FIELDS = ['name', 'message', 'cause', 'errors'];
const LISTENER_KEYS = Reflect.ownKeys(new EventTarget());
const isEnumerable = (object: object, key: PropertyKey) =>
  Object.prototype.propertyIsEnumerable.call(object, key);

// One of each way in which an engine stores elements: whole numbers, floats or anything, with holes or none.
const BARE_ARRAYS = [[0], [{}], [0.5], ...[0, {}, 0.5].map((item) => Array(1).fill(item))];
const [BARE_MAP, BARE_SET] = [new Map(), new Set()];
const bareTypedArrays = new Map<unknown, object>();

/** Whether it is known, without a search, to have nothing but its elements. */
export function isBareArray(array: object): boolean {
  for (let at = 0; at < BARE_ARRAYS.length; at++) {
    if (areAlike(array, BARE_ARRAYS[at])) return true;
  }
  return false;
}

export const isBareMap = (map: object): map is Map<unknown, unknown> => areAlike(map, BARE_MAP);
export const isBareSet = (set: object): set is Set<unknown> => areAlike(set, BARE_SET);

export function isBareTypedArray(array: TypedArray): boolean {
  const name = (array as Int32Array)[Symbol.toStringTag];
  if (!bareTypedArrays.has(name)) bareTypedArrays.set(name, new (Reflect.get(globalThis, name))(0));
  return areAlike(array, bareTypedArrays.get(name) as object);
}

/** The names of a plain object's fields, if it has nothing else: no symbols, and no getters but under ids. */
export function namesIfBare(object: object, site: Site): string[] | undefined {
  if (Object.getPrototypeOf(object) !== Object.prototype) return undefined;
  if (Object.getOwnPropertySymbols(object).length > 0) return undefined;
  const names = Object.getOwnPropertyNames(object);
  for (let at = 0; at < names.length; at++) {
    if (!fieldAt(site, at, names[at]).isId && getterOf.call(object, names[at])) return undefined;
  }
  return names;
}

function ownKeysOf(object: object, lineage: Lineage): PropertyKey[] {
  if (isTypedArray(object)) {
    return object.length > TYPED_LENGTH_SEARCHED_MAX
      ? NONE
      : Reflect.ownKeys(object).slice(object.length);
  }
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
function inheritedGettersOf(object: object, lineage: Lineage, needsSetter: boolean): string[] {
  const { prototypes, builtIn } = lineage;
  const owners = builtIn && prototypes.length === 0 ? [Object.getPrototypeOf(object)] : prototypes;
  const names = owners.flatMap((owner) =>
    Object.entries(Object.getOwnPropertyDescriptors(owner))
      .filter(
        ([name, { get, set }]) => get && (set || !needsSetter) && !Object.hasOwn(object, name),
      )
      .map(([name]) => name),
  );
  return [...new Set(names)];
}

/** Two symbols, or the private fields of a class and its parent, can have one name. */
function madeDistinct(names: string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    let free = name;
    while (taken.has(free)) free += '_';
    taken.add(free);
    return free;
  });
}

/** A collection with fields of its own holds both. */
function joined(
  content: Omit<Contents, 'type'>,
  names: string[],
  values: unknown[],
): Omit<Contents, 'type'> {
  if (content.kind === 'map') {
    const keys = [...content.keys, ...names.map((name) => `(${name})`)];
    return { kind: 'map', keys, values: [...content.values, ...values] };
  }
  if (content.kind === 'array') {
    const keys = [...Array.from(content.values.keys(), String), 'length', ...names];
    return { kind: 'object', keys, values: [...content.values, content.values.length, ...values] };
  }
  const [value] = content.values;
  const whole = isTypedArray(value) ? (value as Uint8Array).subarray() : value;
  const [key, held] =
    content.kind === 'set' ? ['(members)', new Set(content.values)] : ['(value)', whole];
  return { kind: 'object', keys: [key, ...names], values: [held, ...values] };
}

function examine(object: object, mayCall: (name: string) => boolean): Contents {
  const lineage = lineageOf(Object.getPrototypeOf(object));
  const { type } = lineage;
  const whole = libraryContent(object, lineage);
  if (whole) return { ...whole, type };
  const content = builtInContent(object, lineage);
  if (content && content.values.length > STATE_VALUES_MAX) throw TOO_MANY_VALUES;

  const keys: PropertyKey[] = [];
  const values: unknown[] = [];
  const getters: PropertyKey[] = [];
  let hasHiddenStore = false;
  let hasSymbols = false;
  for (const key of ownKeysOf(object, lineage)) {
    if (typeof key === 'symbol') {
      hasSymbols = true;
      if (!isEnumerable(object, key)) {
        hasHiddenStore ||= isObject(Object.getOwnPropertyDescriptor(object, key)?.value);
        continue;
      }
    }
    if (getterOf.call(object, key)) {
      getters.push(key);
    } else {
      keys.push(key);
      values.push((object as Record<PropertyKey, unknown>)[key]);
    }
  }
  const isError = object instanceof Error;
  const hasData =
    !!content ||
    isError ||
    !!lineage.readPrivate ||
    values.some((value) => typeof value !== 'function');
  const inherited = lineage.prototypes.length > 0 ? inheritedKeysOf(object, lineage) : NONE;
  for (const key of isError ? new Set([...inherited, ...ERROR_FIELDS]) : inherited) {
    if (isError && keys.includes(key)) continue;
    keys.push(key);
    values.push(Reflect.get(object, key));
  }
  // Behind a hidden symbol, as MobX has, lie the values of the class's accessors.
  if (!hasData || (hasHiddenStore && !content))
    getters.push(...inheritedGettersOf(object, lineage, hasData));

  let names = (hasSymbols || inherited.length > 0 ? keys.map(String) : keys) as string[];
  if (lineage.readPrivate) {
    names = [...names, ...lineage.privateNames];
    values.push(...lineage.readPrivate(object));
  }
  if (getters.length > 0) names = [...names, ...getters.map(String)];
  if (names !== keys) names = madeDistinct(names);
  for (const key of getters) {
    const name = names[values.length];
    const own = Object.getOwnPropertyDescriptor(object, key);
    // A getter that is not called is named in the report, like a function.
    if (hasData && own && FIELD_NAME.test(String(key)) && !isStoredField(own))
      values.push(own.enumerable ? own.get : undefined);
    else values.push(mayCall(name) ? callGetter(object, key, name) : null);
  }

  if (content) {
    // What a collection adds is often just behaviour, such as a comparator.
    if (values.every(isAbsent)) {
      // A copy holds a date as a text, which can have no class.
      return {
        ...content,
        type: typeof content.values[0] === 'string' && content.kind === 'leaf' ? undefined : type,
      };
    }
    return { ...joined(content, names, values), type };
  }
  const isClosed =
    lineage.builtIn && lineage.builtIn !== 'EventTarget' && lineage.prototypes.length === 0;
  if (isClosed && values.every((value) => typeof value === 'function')) {
    throw unreadable(
      builtInName(object) === 'Object' ? `native ${lineage.builtIn}` : builtInName(object),
    );
  }
  const isUsual = getters.length === 0 && hasData && !lineage.builtIn;
  const layout = isUsual ? learnLayout(object, lineage, keys, names) : undefined;
  return { kind: 'object', keys: layout?.names ?? names, values, type };
}

const always = () => true;

/**
 * Throws a Refusal for what cannot be read.
 *
 * @param mayCall Whether the getter of this name may be called. Otherwise its value is null.
 */
export function readObject(object: object, mayCall: (name: string) => boolean = always): Contents {
  if (Array.isArray(object)) {
    if (object.length > STATE_VALUES_MAX) throw TOO_MANY_VALUES;
    if (isBareArray(object)) return { kind: 'array', keys: NONE, values: object, type: undefined };
    return examine(object, mayCall);
  }
  const layout = knownLayout(object);
  if (!layout) return examine(object, mayCall);
  const values = layout.keys.map((key) => (object as Record<PropertyKey, unknown>)[key]);
  if (layout.readPrivate) values.push(...layout.readPrivate(object));
  return { kind: 'object', keys: layout.names, values, type: layout.type };
}
