import { inspect } from 'node:util';
import { bytesOf, type TypedArray } from './built-ins.js';

/** A value as a report shows it. */
export interface ShownValue {
  text: string;
  /** For a float: its bits in hexadecimal, 8 digits or 16. */
  bits?: string;
}

const TEXT_LENGTH_MAX = 200;

export const MISSING: ShownValue = { text: '(missing)' };

export function showValue(value: unknown): ShownValue {
  if (typeof value === 'number') return showElement(Float64Array.of(value), 0);
  const text = inspect(value, { depth: 1, breakLength: Infinity, compact: true });
  return { text: text.length > TEXT_LENGTH_MAX ? `${text.slice(0, TEXT_LENGTH_MAX)}…` : text };
}

export function showElement(array: TypedArray, index: number): ShownValue {
  const text = inspect(array[index]);
  if (!(array instanceof Float32Array || array instanceof Float64Array)) return { text };
  const size = array.BYTES_PER_ELEMENT;
  const bytes = [...bytesOf(array).subarray(index * size, (index + 1) * size)].reverse();
  return { text, bits: `0x${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}` };
}
