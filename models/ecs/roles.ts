import type { FieldType } from './field-type.js';

/** Saved, and part of the specified hash too. */
export function hashed<Value>(type: FieldType<Value>): FieldType<Value> {
  if (type.role === 'presentation' || type.role === 'excused') {
    // The fragment refuses it, since only there is its name known.
    return { ...type, role: 'hashed', hashable: false, name: `${type.role} value` };
  }
  return { ...type, role: 'hashed' };
}

/** Hashed but not saved: the fragment's `restore` hook works it out again. */
export function derived<Value>(type: FieldType<Value>): FieldType<Value> {
  return { ...hashed(type), role: 'derived' };
}

/** Saved, but free to differ between peers. No simulation field may depend on it. */
export function presentation<Value>(type: FieldType<Value>): FieldType<Value> {
  return { ...type, role: 'presentation' };
}

/** Neither saved nor compared. A restore puts it back to its initial value. */
export function excused<Value>(type: FieldType<Value>, reason: string): FieldType<Value> {
  return { ...type, role: 'excused', reason };
}

/** The same type, with another value on a new entity. */
export function initially<Value>(
  type: FieldType<Value>,
  initial: NoInfer<Value>,
): FieldType<Value> {
  return { ...type, initial };
}
