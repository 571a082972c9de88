// The checksums that `--record` stores. Other machines and later releases must get the same ones,
// so this file is frozen, and shares nothing with the state's digest. A change needs a new format.

/** Field → the checksum of all its values, in any entity. */
export type FieldSums = Map<string, number>;

/** A field is read on many ticks, so 18 bits on each miss next to nothing. */
const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
const SUM_MASK = 2 ** 18 - 1;
/** Other keys are ids. */
const NAME = /^#?[A-Za-z_$]([\w$]*[A-Za-z_$])?$/;
/** A deeper field is known by its start and its own name, or a graph would have thousands. */
const HEAD_SEGMENTS = 4;
const SMALLEST_NORMAL = { double: 2 ** -1022, float: 2 ** -126 };

const bits = new DataView(new ArrayBuffer(8));

function mix(sum: number, word: number): number {
  const mixed = Math.imul(sum ^ word, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) ^ (mixed >>> 13);
}

function mixText(start: number, text: string): number {
  let sum = mix(start, text.length + 1);
  for (let at = 0; at < text.length; at++) sum = mix(sum, text.charCodeAt(at));
  return sum;
}

/** All NaNs are one. Below `smallest`, so are -0, 0 and the subnormal numbers. */
function mixLeaf(sum: number, value: unknown, smallest: number): number {
  if (typeof value !== 'number' || Number.isNaN(value))
    return mixText(sum, `${typeof value} ${String(value)}`);
  bits.setFloat64(0, Math.abs(value) < smallest ? 0 : value);
  return mix(mix(sum, bits.getInt32(0)), bits.getInt32(4));
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** The order of keys is the engine's, or a refactor's, so they are sorted. */
function membersOf(object: object): [key: string, value: unknown][] {
  if (Array.isArray(object)) return object.map((item, at) => [`${at}`, item]);
  const keyOf = (key: unknown, at: number) => (isObject(key) ? `${at}` : `=${String(key)}`);
  const members: [string, unknown][] =
    object instanceof Set || object instanceof Map
      ? [...object.entries()].flatMap(([key, value], at): [string, unknown][] =>
          key === value || !isObject(key) ? [[keyOf(key, at), value]] : [[`${at}`, { key, value }]],
        )
      : Object.entries(object);
  return members.sort(([a], [b]) => Number(a > b) - Number(a < b));
}

/**
 * @param state Linked plain data: objects, arrays, Maps, Sets and typed arrays.
 * @returns The sums, with the nearest fields first, and how many values were read.
 */
export function fieldSumsOf(state: unknown, exact: boolean) {
  const sums: FieldSums = new Map();
  const places = new Map<object, number>();
  const queue = [{ value: state, place: 0, field: '', head: '', depth: 0 }];
  const smallest = (kind: 'double' | 'float') => (exact ? 0 : SMALLEST_NORMAL[kind]);
  let elements = 0;
  for (const { value, place, field, head, depth } of queue) {
    let sum = mix(place, 1);
    if (!isObject(value)) sum = mixLeaf(sum, value, smallest('double'));
    else if (ArrayBuffer.isView(value)) {
      const least = smallest(value instanceof Float32Array ? 'float' : 'double');
      for (const element of value as Float64Array) sum = mixLeaf(sum, element, least);
      elements += (value as Float64Array).length;
    } else if (places.has(value)) sum = mix(sum, places.get(value) as number);
    else {
      places.set(value, place);
      let ids = 0;
      for (const [key, member] of membersOf(value)) {
        const name = NAME.test(key) ? key : '*';
        const path = depth === 0 ? name : `${head}${depth > HEAD_SEGMENTS ? '.….' : '.'}${name}`;
        const next = { place: mixText(place, key), field: path, depth: depth + 1 };
        queue.push({ ...next, value: member, head: depth < HEAD_SEGMENTS ? path : head });
        if (name === '*') ids++;
      }
      sum = mix(sum, ids);
    }
    sums.set(field, ((sums.get(field) ?? 0) + (mix(sum, 2) >>> 14)) & SUM_MASK);
  }
  return { sums, values: queue.length + elements };
}

/** Three digits for each field, or a dot for one that is as before. A field that is absent has 0. */
export function encodeSums(sums: readonly number[], before: readonly number[]): string {
  const digitsOf = (sum: number) => [12, 6, 0].map((shift) => DIGITS[(sum >> shift) & 63]).join('');
  const codes = sums.map((sum, at) => (sum === (before[at] ?? 0) ? '.' : digitsOf(sum)));
  return codes.slice(0, codes.findLastIndex((code) => code !== '.') + 1).join('');
}

export function decodeSums(text: string, before: readonly number[]): number[] {
  const sums = [...before];
  for (const [at, code] of (text.match(/\.|[\w-]{3}/g) ?? []).entries())
    if (code !== '.') sums[at] = [...code].reduce((sum, one) => sum * 64 + DIGITS.indexOf(one), 0);
  return sums;
}
