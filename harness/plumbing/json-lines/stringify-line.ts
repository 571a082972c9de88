/**
 * One line of JSON that keeps −0, NaN, the infinities and every digit of a bigint. Sets and typed
 * arrays become arrays, and Maps arrays of pairs.
 */
export function stringifyLine(value: unknown): string {
  // Many JSON readers take a plain -0 for the integer 0.
  if (Object.is(value, -0)) return '-0.0';
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null || value instanceof Date) {
    return JSON.stringify(value) ?? 'null';
  }
  if (Symbol.iterator in value) {
    return `[${Array.from(value as Iterable<unknown>, stringifyLine).join(',')}]`;
  }
  const fields = Object.entries(value)
    .filter(([, field]) => field !== undefined)
    .map(([key, field]) => `${JSON.stringify(key)}:${stringifyLine(field)}`);
  return `{${fields.join(',')}}`;
}
