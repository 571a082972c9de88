// The two words that stand for a key or a plain value, and what reading one costs.
import { DOUBLE_NAN, foldDouble } from './fold.js';
import { blend, mix } from './mixing.js';

/** A leaf holds one value, which is a text or a typed array. */
export type Kind = 'object' | 'array' | 'map' | 'set' | 'leaf';

export interface Words {
  readonly low: number;
  readonly high: number;
}

/** Measured in Node, in units of about 10 ns. A plain value takes one. */
export const WORK = {
  object: 2,
  /** More for an object that is numbered, as one is that is not small, and again in a cycle. */
  numbered: 15,
  /** More for one that a pattern of `ignore` leads through. */
  filtered: 25,
  /** The most that a small tree takes, which is read once for each field that holds it. */
  smallMax: 128,
  typedArray: 6,
  textUnits: 4,
  shortArrayBytes: 16,
  largeArrayBytes: 128,
};

/** The key of what is known by its content alone. */
export const MEMBER = 0x13198a2e;

/** What an object's sum starts with. A field that is undefined is as good as none, so those are not counted. */
export function saltOf(kind: Kind, length: number): number {
  if (kind === 'object') return 0x1f83d9ab;
  return mix(4 * length + (kind === 'array' ? 1 : kind === 'map' ? 2 : kind === 'set' ? 3 : 4));
}

/** The first word of a key. Its second is that of its value as it is. */
export const keyLowOf = ({ low, high }: Words): number => mix(blend(high, low));

/** The first word of an index is this times the next index. */
export const INDEX_FACTOR = 0x7feb352d;

/** The bits of NaNs, which no number has here. */
const [NAN, FALSE, TRUE, NULL, UNDEFINED] = [0, 1, 2, 3, 4].map((low) => ({
  low,
  high: DOUBLE_NAN,
}));

export const double = new Float64Array(1);
export const doubleWords = new Int32Array(double.buffer);

const CACHED_LENGTH_MAX = 64;
const CACHED_TEXTS_MAX = 1 << 16;
const cache = new Map<string, Words>();

export function textDigest(text: string): Words {
  const cached = cache.get(text);
  if (cached !== undefined) return cached;

  let low = 0x811c9dc5 | 0;
  let high = text.length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    low ^= low >>> 15;
    high = Math.imul(high + unit, 0x5bd1e995);
    high ^= high >>> 13;
  }
  const digest = { low, high };
  if (text.length <= CACHED_LENGTH_MAX) {
    if (cache.size >= CACHED_TEXTS_MAX) cache.clear();
    cache.set(text, digest);
  }
  return digest;
}

/** For anything but an object, a function or a symbol. */
export function wordsOf(value: unknown, exact: boolean): Words {
  if (typeof value === 'string') return textDigest(value);
  if (typeof value === 'boolean') return value ? TRUE : FALSE;
  if (typeof value === 'bigint') {
    const { low, high } = textDigest(value.toString(32));
    return { low: high, high: low };
  }
  if (typeof value !== 'number') return value === null ? NULL : UNDEFINED;
  // Engines do not keep the bits of a NaN in a plain number, so even `exact` ignores them.
  if (Number.isNaN(value)) return NAN;
  double[0] = exact ? value : foldDouble(value);
  return { low: doubleWords[0], high: doubleWords[1] };
}
