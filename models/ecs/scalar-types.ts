import type { FieldType, Width } from './field-type.js';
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

export const int = scalar<number>('int', 'i32', 0, {
  read: (memory, word) => memory.i32[word],
  write(memory, word, value) {
    memory.i32[word] = value;
  },
  vary: varyInteger,
});

export const bool = scalar<boolean>('bool', 'i32', false, {
  read: (memory, word) => memory.i32[word] !== 0,
  write(memory, word, value) {
    memory.i32[word] = value ? 1 : 0;
  },
  vary: (value) => !value,
});

/** The unique id of an entity, or 0 for none. Ids are never reused, so it may safely dangle. */
export const handle: FieldType<number> = { ...int, name: 'handle' };

/** The current seed of an entity's own random stream. */
export const randomStream: FieldType<number> = { ...int, name: 'random stream' };

/** One of a fixed list of names, the first to begin with. */
export function enumeration<const Name extends string>(names: readonly Name[]): FieldType<Name> {
  return scalar<Name>('enumeration', 'i32', names[0], {
    shape: names,
    read: (memory, word) => names[memory.i32[word]],
    write(memory, word, value) {
      const index = names.indexOf(value);
      if (index < 0) throw new RangeError(`"${value}" is not one of: ${names.join(', ')}.`);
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
