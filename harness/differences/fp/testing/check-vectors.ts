import type { FloatArithmetic } from '../../../contract/float-unit.js';
import { createFloatUnit } from '../create-float-unit.js';
import { differencesOf, floatModeOf } from '../float-mode.js';

export const MODE_COUNT = 32;
const HEADER_LENGTH = 5;
const VECTOR_LENGTH = HEADER_LENGTH + MODE_COUNT;

// In the order of the C program's enumeration.
const OPERATIONS = [
  'add',
  'sub',
  'mul',
  'div',
  'sqrt',
  'mulAdd',
  'less',
  'round',
  'widen',
] as const satisfies (keyof FloatArithmetic)[];

/** Compares a unit in `unitMode` with one column of the output of `processor-vectors.c`. */
export function checkVectors(
  bytes: Uint8Array,
  processorMode: number,
  unitMode = processorMode,
): { checked: number; mismatches: string[] } {
  const values = new Float64Array(bytes.buffer, bytes.byteOffset, bytes.length / 8);
  const differences = differencesOf(unitMode);
  const { f32, f64 } = createFloatUnit(floatModeOf(differences));
  const mismatches: string[] = [];
  let checked = 0;
  for (let at = 0; at < values.length && mismatches.length < 10; at += VECTOR_LENGTH) {
    const operation = OPERATIONS[values[at]];
    const isFloat = values[at + 1] === 1;
    const [a, b, c] = [values[at + 2], values[at + 3], values[at + 4]];
    const expected = values[at + HEADER_LENGTH + processorMode];
    const actual = Number((isFloat ? f32 : f64)[operation](a, b, c));
    checked++;
    if (!Object.is(actual, expected)) {
      const call = `${isFloat ? 'f32' : 'f64'}.${operation}(${a}, ${b}, ${c})`;
      mismatches.push(`[${differences}] ${call} gave ${actual}, not ${expected}`);
    }
  }
  return { checked, mismatches };
}
