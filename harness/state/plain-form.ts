/** Functions are left out: on a collection they are behaviour, such as a comparator or a default. */
const dataFieldsOf = (value: object) =>
  Object.entries(value).filter(([, field]) => typeof field !== 'function');

/** Unlike `Object.keys`, this allocates nothing. */
function hasFields(value: object): boolean {
  for (const _ in value) return true;
  return false;
}

/**
 * A collection's own fields and an error's message are state too, and a walk of the entries would
 * miss them. This gives plain data that holds both, or else the value itself.
 */
export function plainForm(value: object): object {
  if (Array.isArray(value)) {
    // Listing the keys of every plain array would cost more than digesting it.
    if (value.constructor === Array) return value;
    const fields = dataFieldsOf(value).filter(([name]) => !/^\d+$/.test(name));
    if (fields.length === 0) return value;
    return Object.fromEntries([...value.entries(), ...fields]);
  }
  if (value instanceof Map || value instanceof Set) {
    const fields = hasFields(value) ? dataFieldsOf(value) : [];
    if (fields.length === 0) return value;
    if (value instanceof Set) return Object.fromEntries([['(members)', new Set(value)], ...fields]);
    return new Map([...value, ...fields.map(([name, field]) => [`(${name})`, field] as const)]);
  }
  return value instanceof Error ? { ...value, message: value.message } : value;
}
