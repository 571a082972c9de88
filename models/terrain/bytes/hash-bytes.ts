import xxhash from 'xxhash-wasm';

const { h64Raw } = await xxhash();

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

/** XXH64, from which every terrain hash is made. */
export function hashBytes(bytes: Uint8Array, seed = 0n): bigint {
  return h64Raw(bytes, seed);
}

export function compareHashes(a: bigint, b: bigint): number {
  return Number(a > b) - Number(a < b);
}
