import { LineError } from './line-error.js';

const WIDTHS = {
  $f32: { Floats: Float32Array, bitsPattern: /^0x[\da-f]{8}$/i, example: '0x3f800000' },
  $f64: { Floats: Float64Array, bitsPattern: /^0x[\da-f]{16}$/i, example: '0x3ff0000000000000' },
};

const { buffer } = new Float64Array(1);
const scratch = {
  words: new Uint32Array(buffer),
  longs: new BigUint64Array(buffer),
  $f32: new Float32Array(buffer, 0, 1),
  $f64: new Float64Array(buffer),
};

/** The typed array that a width's tag stands for. Each float is a number, or its bits in hex. */
export function floatsFrom(
  tag: keyof typeof WIDTHS,
  content: unknown,
): Float32Array | Float64Array {
  const { Floats, bitsPattern, example } = WIDTHS[tag];
  const items: unknown[] = Array.isArray(content) ? content : [content];
  const floats = new Floats(items.length);
  for (const [index, item] of items.entries()) {
    if (typeof item === 'number' || typeof item === 'bigint') {
      floats[index] = Number(item);
    } else if (typeof item === 'string' && bitsPattern.test(item)) {
      if (tag === '$f32') scratch.words[0] = Number(item);
      else scratch.longs[0] = BigInt(item);
      // From an array of the same type, since a NaN would lose its payload on the way through a number.
      floats.set(scratch[tag], index);
    } else {
      throw new LineError(`has a "${tag}" that holds neither a number nor bits like "${example}"`);
    }
  }
  return floats;
}
