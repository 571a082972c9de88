// Where the engine cannot tell that two objects were built alike, each object is asked what it has.
import { getterOf } from './getters.js';

type Fit = (object: object) => boolean;
type Factory = (...bindings: unknown[]) => Fit;

/** What an object with no symbols and no getters is made of. */
export interface Outline {
  prototype: unknown;
  ownNames: string[];
  fits: Fit | undefined;
}

/** In Firefox one list of all keys is quicker than two, and in V8 it takes twice as long. */
const LISTS_KEYS_AT_ONCE = 'InternalError' in globalThis;
/** Only layouts with a compiled shape come here, and their number is bounded. */
const factories = new Map<string, Factory>();

export function hasOnlyData(object: object, ownNames: string[]): boolean {
  for (let at = 0; at < ownNames.length; at++) {
    if (getterOf.call(object, ownNames[at])) return false;
  }
  return Object.getOwnPropertySymbols(object).length === 0;
}

function areSame(names: string[], others: string[]): boolean {
  if (names.length !== others.length) return false;
  for (let at = 0; at < names.length; at++) if (names[at] !== others[at]) return false;
  return true;
}

/** The first that the object fits. Its names are listed at most once, since a table has many. */
export function findOutline<Known extends Outline>(object: object, outlines: Known[]) {
  const prototype = Object.getPrototypeOf(object);
  let names: string[] | undefined;
  for (let at = 0; at < outlines.length; at++) {
    const outline = outlines[at];
    if (outline.prototype !== prototype) continue;
    names ??= Object.getOwnPropertyNames(object);
    if (areSame(names, outline.ownNames)) return hasOnlyData(object, names) ? outline : undefined;
  }
  return undefined;
}

/** Gives the outline its `fits`, which is `findOutline` for this one alone, compiled. */
export function compileFit(outline: Outline): Fit {
  const names = outline.ownNames.map((name) => JSON.stringify(name));
  const conditions = [
    `keys.length === ${names.length}`,
    ...names.map((name, at) => `keys[${at}] === ${name} && !getterOf.call(object, ${name})`),
    ...(LISTS_KEYS_AT_ONCE ? [] : ['Object.getOwnPropertySymbols(object).length === 0']),
  ];
  const source = `return (object) => {
    if (Object.getPrototypeOf(object) !== prototype) return false;
    const keys = ${LISTS_KEYS_AT_ONCE ? 'Reflect.ownKeys' : 'Object.getOwnPropertyNames'}(object);
    return ${conditions.join(' && ')};
  }`;
  const factory =
    factories.get(source) ?? (new Function('prototype', 'getterOf', source) as Factory);
  factories.set(source, factory);
  outline.fits = factory(outline.prototype, getterOf);
  return outline.fits;
}
