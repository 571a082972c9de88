// A write either takes effect, or throws with the name of its field.
import type { FieldType } from './field-type.js';

/** @param where The field, as `Fragment.Field`. */
export function checkValue(where: string, type: FieldType, value: unknown): void {
  const flaw = type.flawOf?.(value);
  if (flaw) throw new RangeError(`${where} cannot take this value: ${flaw}.`);
}

/**
 * Vectors, structs and lists read as copies, so a change to one would be lost. This wraps such
 * copies, and all that is inside them, in proxies that refuse it. A frozen object would not name
 * the field, and outside strict mode it would not even throw.
 */
export function copyGuard(where: string, fix: string): <Value>(copy: Value) => Value {
  const refuse = (): never => {
    throw new TypeError(`${where} gives a copy that is read only. ${fix}.`);
  };
  const handler = { set: refuse, defineProperty: refuse, deleteProperty: refuse };
  return function guard<Value>(copy: Value): Value {
    if (copy?.constructor !== Object && !Array.isArray(copy)) return copy;
    for (const key in copy) {
      if (typeof copy[key] === 'object') copy[key] = guard(copy[key]);
    }
    return new Proxy(copy as object, handler) as Value;
  };
}
