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

export function copyOfTypedArray(array: TypedArray): TypedArray {
  return new (Reflect.get(globalThis, builtInName(array)))(array);
}

export const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null;

/** Two symbols, or the private fields of a class and its parent, can have one name. */
export function madeDistinct(names: string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    let free = name;
    while (taken.has(free)) free += '_';
    taken.add(free);
    return free;
  });
}

/** Why a value cannot be compared. Whoever knows the path turns this into an InputError. */
export class Refusal {
  constructor(
    readonly problem: string,
    readonly advice: string,
    readonly key?: string,
  ) {}
}
