/** 64 bits. */
export interface TextDigest {
  readonly low: number;
  readonly high: number;
}

const CACHED_LENGTH_MAX = 64;
const CACHED_TEXTS_MAX = 1 << 16;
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
