import { bytesOf, copyOfTypedArray, isObject, isTypedArray } from './built-ins.js';
import type { Contents } from './contents.js';
import { readObject } from './read-object.js';

/** The patterns that may still match below some place, each with the segments that are left of it. */
export type Pending = readonly { pattern: string; rest: readonly string[] }[];

export function pendingAtRoot(patterns: readonly string[]): Pending | undefined {
  return patterns.length
    ? patterns.map((pattern) => ({ pattern, rest: pattern.split('.') }))
    : undefined;
}

/** A key may hold dots, and then takes as many segments. Only `*` matches what has no name. */
function step(pending: Pending, name: string | undefined): Pending {
  const count = name?.includes('.') ? name.split('.').length : 1;
  const next = [];
  for (const { pattern, rest } of pending) {
    if (rest[0] === '*') next.push({ pattern, rest: rest.slice(1) });
    else if ((count === 1 ? rest[0] : rest.slice(0, count).join('.')) === name) {
      next.push({ pattern, rest: rest.slice(count) });
    }
  }
  return next;
}

/** The segment that a path has for one of the contents. */
export function segmentOf({ kind, keys }: Contents, at: number): string | undefined {
  if (kind === 'array') return String(at);
  return kind === 'set' || isObject(keys[at]) ? undefined : String(keys[at]);
}

/** Reads an object without what the patterns cover, and says what is pending for each value left. */
export function readIgnoring(
  object: object,
  pending: Pending,
  matched: Set<string>,
): { contents: Contents; below: (Pending | undefined)[] } {
  const isCovered = (next: Pending) => {
    const ended = next.filter(({ rest }) => rest.length === 0);
    for (const { pattern } of ended) matched.add(pattern);
    return ended.length > 0;
  };
  const contents = readObject(object, (name) =>
    step(pending, name).every(({ rest }) => rest.length > 0),
  );
  const { kind } = contents;
  if (kind === 'leaf') {
    const [array] = contents.values;
    const ends = pending.filter(({ rest }) => rest.length === 1);
    if (!isTypedArray(array) || ends.length === 0) return { contents, below: [] };
    let copy = copyOfTypedArray(array) as Uint8Array;
    const size = array.BYTES_PER_ELEMENT;
    for (const { pattern, rest } of ends) {
      if (rest[0] === '*') copy = copy.subarray(0, 0);
      else if (Number(rest[0]) < array.length)
        bytesOf(copy).fill(0, +rest[0] * size, (+rest[0] + 1) * size);
      else continue;
      matched.add(pattern);
    }
    return { contents: { ...contents, values: [copy] }, below: [] };
  }
  const keys: unknown[] = [];
  const values: unknown[] = [];
  const below: (Pending | undefined)[] = [];
  for (let at = 0; at < contents.values.length; at++) {
    const next = step(pending, segmentOf(contents, at));
    if (next.length > 0 && isCovered(next)) continue;
    // An array's other items keep their places.
    const place = kind === 'array' ? at : values.length;
    if (kind === 'object' || kind === 'map') keys.push(contents.keys[at]);
    values[place] = contents.values[at];
    below[place] = next.length > 0 ? next : undefined;
  }
  return { contents: { ...contents, keys, values }, below };
}
