import {
  alignedFor,
  type FieldType,
  flawOfMembers,
  isNot,
  leavesAt,
  type Memory,
  type ValueOf,
} from './field-type.js';

export type Fields = Readonly<Record<string, FieldType>>;

export type Values<Members extends Fields> = { [Name in keyof Members]: ValueOf<Members[Name]> };

/** Named members, read and written as one value. */
export function struct<Members extends Fields>(
  members: Members,
): FieldType<Readonly<Values<Members>>> {
  const entries = Object.entries(members);
  let words = 0;
  const placed = entries.map(([name, type]) => {
    const offset = alignedFor(type, words);
    words = offset + type.words;
    return { name, type, offset };
  });
  function collect(valueFor: (member: (typeof placed)[number]) => unknown): Values<Members> {
    const value: Record<string, unknown> = {};
    for (const member of placed) value[member.name] = valueFor(member);
    return value as Values<Members>;
  }
  return {
    name: 'struct',
    words,
    leaves: placed.flatMap(({ type, offset }) => leavesAt(type, offset)),
    hashable: placed.every(({ type }) => type.hashable),
    initial: collect(({ type }) => type.initial),
    role: 'saved',
    members: Object.values(members),
    shape: placed.map(({ name, type }) => [name, type.name, type.shape]),
    flawOf(value) {
      const unknown = Object.keys(Object(value)).find((name) => !Object.hasOwn(members, name));
      return flawOfMembers(value, entries) ?? (unknown && `it has no member ${unknown}`);
    },
    read: (memory, word) => collect(({ type, offset }) => type.read(memory, word + offset)),
    write(memory, word, value) {
      for (const { name, type, offset } of placed) type.write(memory, word + offset, value[name]);
    },
    describe: (memory, word) => collect(({ type, offset }) => type.describe(memory, word + offset)),
    vary: (value, variation) => collect(({ name, type }) => type.vary(value[name], variation)),
  };
}

/** Up to `capacity` items. It reads as a copy: assign a new array to change it. */
export function list<Item>(item: FieldType<Item>, capacity: number): FieldType<readonly Item[]> {
  const first = alignedFor(item, 1);
  const stride = alignedFor(item, item.words);
  const words = first + capacity * stride;
  function collect<Value>(memory: Memory, word: number, read: FieldType<Value>['read']): Value[] {
    const items: Value[] = [];
    const length = memory.i32[word];
    for (let index = 0; index < length; index++) {
      items.push(read(memory, word + first + index * stride));
    }
    return items;
  }
  const slots = Array.from({ length: capacity }, (_, index) => first + index * stride);
  const overflow = (count: number) => `a list of at most ${capacity} items was given ${count}`;
  return {
    name: 'list',
    words,
    leaves: [{ word: 0, width: 'i32' }, ...slots.flatMap((slot) => leavesAt(item, slot))],
    hashable: false,
    initial: [],
    role: 'saved',
    members: [item],
    shape: [item.name, item.shape],
    flawOf(value) {
      const items = value as ArrayLike<unknown>;
      if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return isNot(value, 'an array');
      if (items.length > capacity) return overflow(items.length);
      for (let index = 0; index < items.length; index++) {
        const flaw = item.flawOf?.(items[index]);
        if (flaw) return `in item ${index}, ${flaw}`;
      }
      return undefined;
    },
    read: (memory, word) => collect(memory, word, item.read),
    write(memory, word, items) {
      if (items.length > capacity) throw new RangeError(`${overflow(items.length)}.`);
      // Unused slots are zero, so that equal lists have equal bytes.
      memory.i32.fill(0, word, word + words);
      memory.i32[word] = items.length;
      for (let index = 0; index < items.length; index++) {
        item.write(memory, word + slots[index], items[index]);
      }
    },
    describe: (memory, word) => collect(memory, word, item.describe),
    vary(items, variation) {
      if (items.length === 0) return [item.vary(item.initial, variation)];
      return variation & 1 ? items.slice(1) : items.map((one) => item.vary(one, variation >> 1));
    },
  };
}
