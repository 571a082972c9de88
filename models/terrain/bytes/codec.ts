import { ByteReader } from './byte-reader.js';
import { ByteWriter } from './byte-writer.js';
import { Refusal } from './refusal.js';

/** A little-endian layout. Declaring it once keeps the reader, the writer and the type alike. */
export interface Codec<T> {
  write(writer: ByteWriter, value: T): void;
  read(reader: ByteReader): T;
}

export type ValueOf<C> = C extends Codec<infer T> ? T : never;
type Fields = Record<string, Codec<unknown>>;
type Struct<F extends Fields> = { [Name in keyof F]: ValueOf<F[Name]> };
type Variant<Cases extends Record<string, Codec<object>>> = {
  [Kind in keyof Cases]: { kind: Kind } & ValueOf<Cases[Kind]>;
}[keyof Cases];

function integer(
  size: number,
  min: number,
  get: (view: DataView, offset: number) => number,
  set: (view: DataView, offset: number, value: number) => void,
): Codec<number> {
  const max = min + 2 ** (8 * size) - 1;
  return {
    write(writer, value) {
      if (!Number.isInteger(value) || value < min || value > max) {
        throw new Refusal('out-of-range', `${value} is not a whole number from ${min} to ${max}`);
      }
      const offset = writer.advance(size);
      set(writer.view, offset, value);
    },
    read: (reader) => get(reader.view, reader.advance(size)),
  };
}

export const u8 = integer(
  1,
  0,
  (view, offset) => view.getUint8(offset),
  (view, offset, value) => view.setUint8(offset, value),
);
export const u16 = integer(
  2,
  0,
  (view, offset) => view.getUint16(offset, true),
  (view, offset, value) => view.setUint16(offset, value, true),
);
export const i16 = integer(
  2,
  -0x8000,
  (view, offset) => view.getInt16(offset, true),
  (view, offset, value) => view.setInt16(offset, value, true),
);
export const u32 = integer(
  4,
  0,
  (view, offset) => view.getUint32(offset, true),
  (view, offset, value) => view.setUint32(offset, value, true),
);

export const u64: Codec<bigint> = {
  write(writer, value) {
    if (BigInt.asUintN(64, value) !== value) {
      throw new Refusal('out-of-range', `${value} does not fit 64 unsigned bits`);
    }
    const offset = writer.advance(8);
    writer.view.setBigUint64(offset, value, true);
  },
  read: (reader) => reader.view.getBigUint64(reader.advance(8), true),
};

/** A u32 length, then that many bytes. */
export const blob: Codec<Uint8Array> = {
  write(writer, bytes) {
    u32.write(writer, bytes.length);
    writer.put(bytes);
  },
  read: (reader) => reader.take(u32.read(reader)),
};

/** A blob of UTF-8. */
export const text: Codec<string> = {
  write: (writer, value) => blob.write(writer, new TextEncoder().encode(value)),
  read: (reader) => new TextDecoder().decode(blob.read(reader)),
};

/** One byte: the value's place among `choices`. */
export function choice<const T>(choices: readonly T[]): Codec<T> {
  return {
    write: (writer, value) => u8.write(writer, choices.indexOf(value)),
    read(reader) {
      const index = u8.read(reader);
      if (index >= choices.length) {
        throw new Refusal('malformed', `${index} stands for none of ${choices.join(', ')}`);
      }
      return choices[index];
    },
  };
}

export const flag = choice([false, true]);

/** A u32 count, then the items. Nothing is allocated on the word of the count alone. */
export function list<T>(item: Codec<T>): Codec<T[]> {
  return {
    write(writer, items) {
      u32.write(writer, items.length);
      for (const value of items) item.write(writer, value);
    },
    read(reader) {
      const items: T[] = [];
      for (let left = u32.read(reader); left > 0; left--) items.push(item.read(reader));
      return items;
    },
  };
}

/** The fields in the order given, without padding. */
export function struct<F extends Fields>(fields: F): Codec<Struct<F>> {
  const entries = Object.entries(fields);
  return {
    write(writer, value) {
      for (const [name, field] of entries) field.write(writer, value[name]);
    },
    read(reader) {
      const value: Record<string, unknown> = {};
      for (const [name, field] of entries) value[name] = field.read(reader);
      return value as Struct<F>;
    },
  };
}

/** One byte for the case's place in `cases`, then that case. */
export function variant<Cases extends Record<string, Codec<object>>>(
  cases: Cases,
): Codec<Variant<Cases>> {
  const tag = choice<keyof Cases>(Object.keys(cases));
  return {
    write(writer, value) {
      tag.write(writer, value.kind);
      cases[value.kind].write(writer, value);
    },
    read(reader) {
      const kind = tag.read(reader);
      return Object.assign(cases[kind].read(reader), { kind }) as Variant<Cases>;
    },
  };
}

// Allocating a buffer costs more than encoding a record, and no codec calls `encode`.
const scratch = new ByteWriter();

export function encode<T>(codec: Codec<T>, value: NoInfer<T>): Uint8Array {
  scratch.length = 0;
  codec.write(scratch, value);
  return scratch.finish();
}

/** Reads a value that must fill `bytes` exactly, and shares no memory with them. */
export function decode<T>(codec: Codec<T>, bytes: Uint8Array): T {
  const reader = new ByteReader(bytes);
  const value = codec.read(reader);
  reader.expectEnd();
  return value;
}
