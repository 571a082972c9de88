import { checkValue, copyGuard } from './checked-writes.js';
import { compile } from './compile.js';
import { EntityRecord, HEADER } from './entity-record.js';
import type { HandleWords } from './entity-table.js';
import type { Layout, PlacedFragment } from './layout.js';
import { logUnregisteredWrites } from './unregistered-writes.js';

// Accessors are compiled from source because closures made in a loop share their type feedback,
// which makes every field access megamorphic. Names were checked when they were declared.

export type EntityClass = new (
  ...parameters: ConstructorParameters<typeof EntityRecord>
) => EntityRecord;

export const HANDLES = Symbol('handles');

/** What a fragment of one entity has besides its fields. */
export interface ViewInternals {
  readonly record: EntityRecord;
  readonly [HANDLES]?: Readonly<Record<string, HandleWords | undefined>>;
}

function compileView({ fragment, fields }: PlacedFragment): unknown {
  const bindings: Record<string, unknown> = {};
  const accessors = fields.map(({ name, type, word }) => {
    const where = `${fragment.name}.${name}`;
    const copy = `read${name}(this.record, ${word})`;
    let getter = copy;
    bindings[`read${name}`] = type.read;
    bindings[`write${name}`] = type.write;
    bindings[`check${name}`] = (value: unknown) => checkValue(where, type, value);
    if (typeof type.initial === 'object') {
      const whole = Array.isArray(type.initial) ? `[...${name}, item]` : `{ ...${name}, x: 1 }`;
      const fix = `Assign the field a whole new value, such as ${whole}`;
      bindings[`guard${name}`] = copyGuard(where, fix);
      getter = `this.record.checksWrites ? guard${name}(${copy}) : ${copy}`;
    }
    return `get ${name}() { return ${getter}; }
      set ${name}(value) {
        if (this.record.checksWrites) check${name}(value);
        write${name}(this.record, ${word}, value);
      }`;
  });
  const source = `class {
    record;
    constructor(record) { this.record = record; }
    ${accessors.join('\n')}
  }`;
  const view = compile<{ prototype: ViewInternals }>(source, bindings);
  const handles = Object.fromEntries(fields.map(({ name, handle }) => [name, handle]));
  Object.defineProperty(view.prototype, HANDLES, { value: handles });
  logUnregisteredWrites(view.prototype, fragment.name, ({ record }) => record);
  return Object.defineProperty(view, 'name', { value: fragment.name });
}

/** Past this many distinct values, a shared fragment forgets the instances that it has made. */
const SHARED_INSTANCES_MAX = 4096;

function sharedAccessor({ fragment, fields }: PlacedFragment): PropertyDescriptor {
  const instances = new Map<string, object>();
  const fix = `Write it with entity.set(${fragment.name}, { ... })`;
  function createInstance(entity: EntityRecord): object {
    const values = fields.map(({ name, type, word }) => {
      return [name, copyGuard(`${fragment.name}.${name}`, fix)(type.read(entity, word))];
    });
    return new Proxy(Object.freeze(Object.fromEntries(values)), {
      set(_, name) {
        throw new TypeError(`${fragment.name}.${String(name)} is shared, and read only. ${fix}.`);
      },
    });
  }
  return {
    get(this: EntityRecord) {
      const key = fields.map(({ type, word }) => this.i32.subarray(word, word + type.words)).join();
      const instance = instances.get(key) ?? createInstance(this);
      if (instances.size >= SHARED_INSTANCES_MAX) instances.clear();
      instances.set(key, instance);
      return instance;
    },
    set(this: EntityRecord, values: Record<string, unknown>) {
      const unknown = Object.keys(values).find((name) => !Object.hasOwn(fragment.fields, name));
      if (unknown) throw new TypeError(`${fragment.name}.${unknown} is not a declared field.`);
      const given = fields.filter(({ name }) => name in values);
      for (const { name, type } of given) {
        checkValue(`${fragment.name}.${name}`, type, values[name]);
      }
      for (const { name, type, word } of given) type.write(this, word, values[name]);
    },
  };
}

/** The class of one kind's entities, with a property for each fragment, tag and flag. */
export function compileEntityClass(layout: Layout): EntityClass {
  const bindings: Record<string, unknown> = { EntityRecord };
  const members: string[] = [];
  for (const placed of layout.fragments.filter(({ fragment }) => !fragment.shared)) {
    const { name } = placed.fragment;
    const isThere = placed.variantBit ? `this.i32[${HEADER.variants}] & ${placed.variantBit}` : 1;
    bindings[`View${name}`] = compileView(placed);
    bindings[`fragment${name}`] = placed.fragment;
    members.push(`#${name} = new View${name}(this);
      get ${name}() { return ${isThere} ? this.#${name} : undefined; }
      set ${name}(values) { this.set(fragment${name}, values); }`);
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
