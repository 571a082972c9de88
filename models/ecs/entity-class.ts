import { compile } from './compile.js';
import { EntityRecord, HEADER } from './entity-record.js';
import type { Layout, PlacedFragment } from './layout.js';
import { logUnregisteredWrites } from './unregistered-writes.js';

// Accessors are compiled from source because closures made in a loop share their type feedback,
// which makes every field access megamorphic. Names were checked when they were declared.

export type EntityClass = new (
  ...parameters: ConstructorParameters<typeof EntityRecord>
) => EntityRecord;

function compileView({ fragment, fields }: PlacedFragment): unknown {
  const bindings: Record<string, unknown> = {};
  const accessors = fields.map(({ name, type, word }) => {
    bindings[`read${name}`] = type.read;
    bindings[`write${name}`] = type.write;
    return `get ${name}() { return read${name}(this.record, ${word}); }
      set ${name}(value) { write${name}(this.record, ${word}, value); }`;
  });
  const source = `class {
    record;
    constructor(record) { this.record = record; }
    ${accessors.join('\n')}
  }`;
  const view = compile<{ prototype: { record: EntityRecord } }>(source, bindings);
  logUnregisteredWrites(view.prototype, fragment.name, ({ record }) => record);
  return Object.defineProperty(view, 'name', { value: fragment.name });
}

/** Past this many distinct values, a shared fragment forgets the instances that it has made. */
const SHARED_INSTANCES_MAX = 4096;

function sharedAccessor({ fields }: PlacedFragment): PropertyDescriptor {
  const instances = new Map<string, object>();
  return {
    get(this: EntityRecord) {
      const key = fields.map(({ type, word }) => this.i32.subarray(word, word + type.words)).join();
      const instance =
        instances.get(key) ??
        Object.freeze(
          Object.fromEntries(fields.map(({ name, type, word }) => [name, type.read(this, word)])),
        );
      if (instances.size >= SHARED_INSTANCES_MAX) instances.clear();
      instances.set(key, instance);
      return instance;
    },
    set(this: EntityRecord, values: Record<string, unknown>) {
      for (const { name, type, word } of fields) type.write(this, word, values[name]);
    },
  };
}

/** The class of one kind's entities, with a property for each fragment, tag and flag. */
export function compileEntityClass(layout: Layout): EntityClass {
  const bindings: Record<string, unknown> = { EntityRecord };
  const members: string[] = [];
  for (const placed of layout.fragments.filter(({ fragment }) => !fragment.shared)) {
    const { name } = placed.fragment;
    bindings[`View${name}`] = compileView(placed);
    members.push(
      placed.variantBit === 0
        ? `${name} = new View${name}(this);`
        : `#${name} = new View${name}(this);
          get ${name}() {
            return this.i32[${HEADER.variants}] & ${placed.variantBit} ? this.#${name} : undefined;
          }`,
    );
  }
  for (const { marker, word, mask } of layout.markers) {
    members.push(`get ${marker.name}() { return (this.i32[${word}] & ${mask}) !== 0; }
      set ${marker.name}(on) {
        if (on) this.i32[${word}] |= ${mask}; else this.i32[${word}] &= ${~mask};
      }`);
  }
  const compiled = compile<EntityClass>(
    `class extends EntityRecord { ${members.join('\n')} }`,
    bindings,
  );
  for (const placed of layout.fragments.filter(({ fragment }) => fragment.shared)) {
    Object.defineProperty(compiled.prototype, placed.fragment.name, sharedAccessor(placed));
  }
  return Object.defineProperty(compiled, 'name', { value: layout.kind.name });
}
