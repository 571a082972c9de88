// Which of an object's own keys are its fields.
import { isTypedArray, type TypedArray } from './built-ins.js';
import { type Lineage, WRITTEN_IN_JAVASCRIPT } from './class-of.js';
import { declarations } from './declarations.js';

/** Listing a typed array's keys makes a text of each index. */
const LISTED_LENGTH_MAX = 256;
const INDEX = /^(0|[1-9]\d*)$/;
const LISTENER_KEYS = Reflect.ownKeys(new EventTarget());
const PRINTED_KEY = /([\w$]+)\]?:|'((?:[^'\\]|\\.)*)'\]?:/g;
const inspect = globalThis.process?.getBuiltinModule?.('node:util').inspect;

export const isEnumerable = (object: object, key: PropertyKey) =>
  Object.prototype.propertyIsEnumerable.call(object, key);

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

export function ownKeysOf(object: object, lineage: Lineage): PropertyKey[] {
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
