import { type FieldType, isNot, type Width } from './field-type.js';
import { varyInteger, varyReal } from './vary-number.js';

function scalar<Value>(
  name: string,
  width: Width,
  initial: Value,
  access: Pick<FieldType<Value>, 'read' | 'write' | 'vary'> & Partial<FieldType<Value>>,
): FieldType<Value> {
  return {
    name,
    words: width === 'f64' ? 2 : 1,
    leaves: [{ word: 0, width }],
    hashable: true,
    initial,
    role: 'saved',
    flawOf: (value) => (typeof value === 'number' ? undefined : isNot(value, 'a number')),
    describe: access.read,
    ...access,
  };
}

export const float = scalar<number>('float', 'f32', 0, {
  read: (memory, word) => memory.f32[word],
  write(memory, word, value) {
    if (memory.fp) memory.fp.f32.store(memory.f32, word, value);
    else memory.f32[word] = value;
  },
  describe: (memory, word) => memory.f32.slice(word, word + 1),
  vary: varyReal,
});

export const double = scalar<number>('double', 'f64', 0, {
  read: (memory, word) => memory.f64[word >> 1],
  write(memory, word, value) {
    if (memory.fp) memory.fp.f64.store(memory.f64, word >> 1, value);
    else memory.f64[word >> 1] = value;
  },
  vary: varyReal,
});

/** As in C, it drops a fraction, and wraps around at 32 bits. */
export const int = scalar<number>('int', 'i32', 0, {
  flawOf: (value) => (Number.isFinite(value) ? undefined : isNot(value, 'a finite number')),
  read: (memory, word) => memory.i32[word],
  write(memory, word, value) {
    memory.i32[word] = value;
  },
  vary: varyInteger,
});

export const bool = scalar<boolean>('bool', 'i32', false, {
  flawOf: () => undefined,
  read: (memory, word) => memory.i32[word] !== 0,
  write(memory, word, value) {
    memory.i32[word] = value ? 1 : 0;
  },
  vary: (value) => !value,
});

/** A boolean of one bit. Those of a fragment share a byte, and a hash takes the whole byte or none. */
export const bitField: FieldType<boolean> = { ...bool, isBitField: true };

/**
 * The unique id of an entity, or 0 for none. Ids are never reused, so it may safely dangle. A field
 * of this type also keeps this peer's own handle of the entity, for `world.follow`.
 */
export const handle: FieldType<number> = {
  ...int,
  name: 'handle',
  flawOf: (value) => (Number.isInteger(value) ? undefined : isNot(value, "an entity's id, or 0")),
};

/** The current seed of an entity's own random stream. */
export const randomStream: FieldType<number> = { ...int, name: 'random stream' };

/** One of a fixed list of names, the first to begin with. */
export function enumeration<const Name extends string>(names: readonly Name[]): FieldType<Name> {
  const flawOf = (value: unknown) =>
    names.includes(value as Name) ? undefined : isNot(value, `one of: ${names.join(', ')}`);
  return scalar<Name>('enumeration', 'i32', names[0], {
    shape: names,
    flawOf,
    read: (memory, word) => names[memory.i32[word]],
    write(memory, word, value) {
      const index = names.indexOf(value);
      if (index < 0) throw new RangeError(`${flawOf(value)}.`);
      memory.i32[word] = index;
    },
    vary(value, variation) {
      const others = names.filter((name) => name !== value);
      return others[variation % others.length] ?? value;
    },
  });
}

/** A string or asset path from a fixed table. Native code holds it by pointer: not hashable. */
export function text<const Name extends string>(table: readonly Name[]): FieldType<Name> {
  return { ...enumeration(table), name: 'string', hashable: false };
}
