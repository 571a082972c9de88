export type TypedArray = ArrayBufferView &
  ArrayLike<number | bigint> & { readonly BYTES_PER_ELEMENT: number };

/** `Map`, `Float32Array` and so on. A Buffer is a `Uint8Array`, and a class instance an `Object`. */
export function builtInName(value: object): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && 'length' in value;
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export const OPAQUE = Symbol('opaque');

/**
 * What stands for an object that has no enumerable fields. Some built-ins keep their content
 * elsewhere, and taking those for empty objects would hide every difference in them.
 */
export function contentOfFieldless(value: object): string | Uint8Array | typeof OPAQUE | undefined {
  const name = builtInName(value);
  if (name === 'Date') return `Date(${(value as Date).getTime()})`;
  if (/^(RegExp|Number|Boolean|BigInt|URL)$/.test(name)) return `${name}(${value})`;
  if (name === 'DataView') return bytesOf(value as DataView);
  if (name.endsWith('ArrayBuffer')) return new Uint8Array(value as ArrayBuffer);
  return /^Weak|^Promise$|Iterator|Generator$/.test(name) ? OPAQUE : undefined;
}
