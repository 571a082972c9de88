import createXxhash from 'xxhash-wasm';

/** xxHash64 of bytes, and of a string. */
export const { h64Raw: hashBytes, h64: hashText } = await createXxhash();
