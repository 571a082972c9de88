// A function in state stands for the variables that it captures. instrument/ says which those are.
import { isObject, isTypedArray, madeDistinct } from './built-ins.js';
import { type Closure, declarations } from './declarations.js';

const closureOf = (made: unknown) => declarations()?.closureOf(made);

/**
 * Visits what a function captures, and what the functions among that do. A shared value has no name.
 * Returns whether any variable is state, even if it holds nothing yet.
 */
function forEachCapture(first: Closure, visit: (value: unknown, name?: string) => void): boolean {
  const closures = [first];
  for (const closure of closures) {
    closure.nameList ??= closure.names.match(/\S+/g) ?? [];
    const values = closure.read();
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      const inner = typeof value === 'function' && closureOf(value);
      if (inner && !closures.includes(inner)) closures.push(inner);
      if (typeof value !== 'function' && value !== undefined) visit(value, closure.nameList[at]);
    }
  }
  return closures.some(({ names }) => names);
}

const isPlain = (value: unknown): boolean =>
  !isObject(value) ||
  isTypedArray(value) ||
  (Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'number'));

/** Not through a getter, which may be the game's. */
const fieldOf = (object: object, key: string) =>
  Object.getOwnPropertyDescriptor(object, key)?.value;

/** Whether the state has taken a method from a flat object, as `dice.roll`, and none of its data. */
function isBehind(object: unknown, made: unknown, owner: object): boolean {
  if (!isObject(object) || object === owner || Array.isArray(object) || isTypedArray(object))
    return false;
  const keys = Object.keys(object);
  const isLeftBehind = (key: string, value = fieldOf(object, key)) =>
    typeof value === 'function' || (isPlain(value) && !(key in owner));
  return (
    keys.every((key) => isLeftBehind(key)) && keys.some((key) => fieldOf(object, key) === made)
  );
}

/**
 * The variables that are a function's state, as one object.
 *
 * @param owner The object of the state that holds the function.
 */
export function capturesOf(made: unknown, owner: object): object | undefined {
  const closure = closureOf(made);
  if (!closure || closure.statelessIn === owner) return undefined;
  const names: string[] = [];
  const values: unknown[] = [];
  const hasVariables = forEachCapture(closure, (value, name) => {
    if (name === undefined && !isBehind(value, made, owner)) return;
    names.push(name ?? 'this');
    values.push(value);
  });
  if (names.length === 0) {
    if (!hasVariables) closure.statelessIn = owner;
    return undefined;
  }
  // It stays the same object, as a field would, for `ignore` to know it by.
  closure.holder ??= {};
  const { holder } = closure;
  for (const name in holder) holder[name] = undefined;
  for (const [at, name] of madeDistinct(names).entries()) holder[name] = values[at];
  return holder;
}

/** The objects that a function may change, and that count only if the state holds them elsewhere. */
export function sharedBy(made: object): object[] {
  const closure = closureOf(made);
  // Nothing is known of what it was bound to, and the state cannot hold the function as an object.
  if (!closure) return String(fieldOf(made, 'name')).startsWith('bound ') ? [made] : [];
  const shared: object[] = [];
  forEachCapture(closure, (value, name) => !name && isObject(value) && shared.push(value));
  return shared;
}
