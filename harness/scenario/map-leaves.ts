/**
 * A copy of plain data with each leaf replaced. `slot` is the leaf's path, with `*` for a place
 * in an array, Map or Set. The keys of objects and Maps are leaves too, in the slot `…/(key)`.
 */
export function mapLeaves(
  value: unknown,
  replace: (leaf: unknown, slot: string) => unknown,
  slot = '',
): unknown {
  if (typeof value !== 'object' || value === null) return replace(value, slot);
  const inner = (item: unknown, segment = '*') => mapLeaves(item, replace, `${slot}/${segment}`);
  if (Array.isArray(value)) return value.map((item) => inner(item));
  if (value instanceof Set) return new Set([...value].map((item) => inner(item)));
  if (value instanceof Map) {
    return new Map([...value].map(([key, item]) => [inner(key, '(key)'), inner(item)]));
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [inner(key, '(key)'), inner(item, key)]),
  );
}
