import createXxhash from 'xxhash-wasm';

const { h64Raw, h64, create64 } = await createXxhash();

/** The library copies its input into its own memory, so pieces of this size stay in the cache. */
export const PIECE_BYTES = 16_384;

export const hashText = h64;

/** xxHash64 of bytes that come in pieces. */
export const startHash = create64;

/** xxHash64. */
export function hashBytes(bytes: Uint8Array): bigint {
  if (bytes.length <= PIECE_BYTES) return h64Raw(bytes);
  const hash = create64();
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    hash.update(bytes.subarray(at, at + PIECE_BYTES));
  }
  return hash.digest();
}
