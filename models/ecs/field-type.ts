import type { FloatUnit } from '../../harness/contract/index.js';

/** One record's bytes, seen at each width. Offsets are in 32-bit words. */
export interface Memory {
  readonly i32: Int32Array;
  readonly f32: Float32Array;
  readonly f64: Float64Array;
  readonly fp: FloatUnit | undefined;
  /** Its world's entities, for linking handles. */
  readonly entityTable?: { link(memory: Memory, words: { word: number; localWord: number }): void };
  /** Word → the query there, once it has been built. One that is missing is dirty. */
  queryCache?: Map<number, unknown>;
}

export type Width = 'i32' | 'f32' | 'f64';

/** One number inside a field. A double starts on an even word and takes two. */
export interface Leaf {
  readonly word: number;
  readonly width: Width;
}

/**
 * What becomes of a field.
 *
 * | Role           | Snapshot   | `state()`, full hash | Specified hash |
 * |----------------|------------|----------------------|----------------|
 * | `saved`        | yes        | yes                  | no             |
 * | `hashed`       | yes        | yes                  | yes            |
 * | `derived`      | recomputed | yes                  | yes            |
 * | `presentation` | yes        | no                   | no             |
 * | `excused`      | no         | no                   | no             |
 */
export type Role = 'saved' | 'hashed' | 'derived' | 'presentation' | 'excused';

/** How a value is stored, and what becomes of it. Values are copied in and out. */
export interface FieldType<Value = unknown> {
  readonly name: string;
  readonly words: number;
  readonly leaves: readonly Leaf[];
  /** Whether the specified hash may hold it. */
  readonly hashable: boolean;
  readonly initial: Value;
  readonly role: Role;
  /** Why it is excused. */
  readonly reason?: string;
  /** The types that a struct or list is made of. */
  readonly members?: readonly FieldType[];
  /** What its name does not say about its meaning, such as an enumeration's names. */
  readonly shape?: unknown;
  /** Whether it shares a byte with the other bit fields of its fragment. */
  readonly isBitField?: boolean;
  /** Why it cannot hold a value, if it cannot. */
  flawOf?(value: unknown): string | undefined;
  read(memory: Memory, word: number): Value;
  write(memory: Memory, word: number, value: Value): void;
  /** The value for `state()`, where floats keep their width. */
  describe(memory: Memory, word: number): unknown;
  /** Another valid value, picked by any whole number. For faults and the mutation audit. */
  vary(value: Value, variation: number): Value;
}

export type ValueOf<Type> = Type extends FieldType<infer Value> ? Value : never;

export function isNot(value: unknown, wanted: string): string {
  const shown = typeof value === 'string' ? JSON.stringify(value) : String(value);
  return `${typeof value === 'object' && value ? 'an object' : shown} is not ${wanted}`;
}

/** The first flaw among the members of a value that should be an object. */
export function flawOfMembers(
  value: unknown,
  members: readonly (readonly [string, Pick<FieldType, 'flawOf'>])[],
): string | undefined {
  if (typeof value !== 'object' || value === null) {
    return isNot(value, `an object with ${members.map(([name]) => name).join(', ')}`);
  }
  for (const [name, type] of members) {
    const flaw = type.flawOf?.(Reflect.get(value, name));
    if (flaw) return `in ${name}, ${flaw}`;
  }
  return undefined;
}

/** The first word from `word` on at which a value of this type may start. */
export function alignedFor(type: FieldType, word: number): number {
  return type.leaves.some((leaf) => leaf.width === 'f64') ? word + (word & 1) : word;
}

export function leavesAt(type: FieldType, word: number): Leaf[] {
  return type.leaves.map((leaf) => ({ word: word + leaf.word, width: leaf.width }));
}

/** Each byte's bit fields, in the order of their declaration. */
export function bytesOf<Field extends { type: FieldType }>(fields: readonly Field[]): Field[][] {
  const bits = fields.filter(({ type }) => type.isBitField);
  const length = Math.ceil(bits.length / 8);
  return Array.from({ length }, (_, byte) => bits.slice(byte * 8, byte * 8 + 8));
}
