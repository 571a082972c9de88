/** The places of a tuple hold different things, and those of a long list do not. */
const TUPLE_LENGTH_MAX = 3;

/**
 * A copy of plain data with each leaf replaced. `slot` is the leaf's path, with `*` for a place
 * in a Map, a Set or the tail of an array. The keys of objects and Maps are leaves too, in the slot `…/(key)`.
 */
export function mapLeaves(
  value: unknown,
  replace: (leaf: unknown, slot: string) => unknown,
  slot = '',
): unknown {
  if (typeof value !== 'object' || value === null) return replace(value, slot);
  const inner = (item: unknown, segment = '*') => mapLeaves(item, replace, `${slot}/${segment}`);
  if (Array.isArray(value))
    return value.map((item, index) => inner(item, index < TUPLE_LENGTH_MAX ? `${index}` : '*'));
  if (value instanceof Set) return new Set([...value].map((item) => inner(item)));
  if (value instanceof Map) {
    return new Map([...value].map(([key, item]) => [inner(key, '(key)'), inner(item)]));
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [inner(key, '(key)'), inner(item, key)]),
  );
}
