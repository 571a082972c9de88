/** Digests an object that has just its fields. Else it adds nothing, and says false. */
export type Shape = (path: number, object: object, depth: number) => boolean;

/** A string's digest, and a guess at the keys that go with it when it is a field name. */
export interface TextDigest {
  readonly text: string;
  readonly low: number;
  readonly high: number;
  /** The key that last came after this one. A right guess saves a table look-up. */
  nextKey: TextDigest | undefined;
  /** The key that last came first in the object under this one. */
  firstChildKey: TextDigest | undefined;
  /** The shapes that objects under this key often have. */
  shapes: readonly Shape[];
  /** How many objects under this key had none of them. */
  misses: number;
}

const CACHED_LENGTH_MAX = 64;
const CACHED_TEXTS_MAX = 1 << 16;
const NO_SHAPES: readonly Shape[] = [];
const cache = new Map<string, TextDigest>();

export function textDigest(text: string): TextDigest {
  const cached = cache.get(text);
  if (cached !== undefined) return cached;

  let low = 0x811c9dc5 | 0;
  let high = text.length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    low ^= low >>> 15;
    high = Math.imul(high + unit, 0x5bd1e995) ^ (high >>> 13);
  }
  const digest = {
    text,
    low,
    high,
    nextKey: undefined,
    firstChildKey: undefined,
    shapes: NO_SHAPES,
    misses: 0,
  };
  if (text.length <= CACHED_LENGTH_MAX) {
    if (cache.size >= CACHED_TEXTS_MAX) cache.clear();
    cache.set(text, digest);
  }
  return digest;
}
