import seedrandom from 'seedrandom';
import { HANDLES, type ViewInternals } from './entity-class.js';
import { type EntityRecord, HEADER } from './entity-record.js';
import { EntityTable } from './entity-table.js';
import type { Fragment, View } from './fragment.js';
import type { Kind } from './kind.js';
import type { RegisteredKind, Registry } from './registry.js';
import type { UnregisteredWrite } from './unregistered-writes.js';
import type { FWorldCore } from './world-core.js';
import type { PartType, WorldOptions, WorldPart } from './world-part.js';

interface Table {
  entities: EntityRecord[];
  /** Whether `entities` holds a destroyed one, or is out of order. */
  untidy: boolean;
}

interface Contents {
  readonly tables: Table[];
  readonly live: EntityTable<EntityRecord>;
  readonly parts: WorldPart[];
  /** Destroyed on this tick. A system may still be looking at them. */
  readonly destroyed: EntityRecord[];
  readonly unregisteredWrites: UnregisteredWrite[];
}

function variantBits({ kind, fragments }: RegisteredKind, chosen: readonly Fragment[]): number {
  let bits = 0;
  for (const { name } of chosen) {
    const bit = fragments.find(({ fragment }) => fragment.name === name)?.variantBit;
    if (!bit) throw new TypeError(`${name} is not a variant of ${kind.name}.`);
    bits |= bit;
  }
  for (const set of kind.variants ?? []) {
    const count = set.of.filter(({ name }) => chosen.some((one) => one.name === name)).length;
    if (count > 1 || (set.required && count === 0)) {
      const names = set.of.map(({ name }) => name).join(', ');
      const amount = set.required ? 'exactly' : 'at most';
      throw new TypeError(`Each of the ${kind.name} has ${amount} one of ${names}.`);
    }
  }
  return bits;
}

/** All the state of one match. Entities are always visited in order of id. */
export class World {
  /** For the audit's survey. */
  afterTick: (() => void) | undefined;
  private contents: Contents;

  constructor(
    readonly registry: Registry,
    readonly options: WorldOptions,
    parts: WorldPart[] = registry.parts.map((type) => type.create(options)),
  ) {
    const tables = registry.layouts.map(() => ({ entities: [], untidy: false }));
    const live = new EntityTable<EntityRecord>();
    this.contents = { tables, live, parts, destroyed: [], unregisteredWrites: [] };
    this.insert(registry.layouts[0], 0);
    this.core.RandomState = seedrandom.alea(String(options.seed), { state: true }).state();
  }

  /** The entity that holds the world-level fragments. */
  get globals(): EntityRecord {
    return this.contents.tables[0].entities[0];
  }

  get tick(): number {
    return this.core.TickCount;
  }

  /** How many entities are alive. */
  get size(): number {
    return this.contents.live.size;
  }

  /** In the registry's order. */
  get parts(): readonly WorldPart[] {
    return this.contents.parts;
  }

  get unregisteredWrites(): readonly UnregisteredWrite[] {
    return this.contents.unregisteredWrites;
  }

  private get core(): View<typeof FWorldCore> {
    return (this.globals as EntityRecord & { FWorldCore: View<typeof FWorldCore> }).FWorldCore;
  }

  part<Part extends WorldPart>(type: PartType<Part>): Part {
    const part = this.contents.parts[this.registry.parts.indexOf(type)];
    if (!part) throw new TypeError(`The registry has no part "${type.name}".`);
    return part as Part;
  }

  replacePart<Part extends WorldPart>(type: PartType<Part>, part: Part): void {
    this.contents.parts[this.parts.indexOf(this.part(type))] = part;
  }

  /** 32 bits from the world's stream, to seed an entity's own stream. */
  drawSeed(): number {
    // One step of Alea. The library would hash a seed anew before each resumed draw.
    const { c, s0, s1, s2 } = this.core.RandomState;
    const sum = 2091639 * s0 + c / 0x1_0000_0000;
    const fraction = sum - (sum | 0);
    this.core.RandomState = { c: sum | 0, s0: s1, s1: s2, s2: fraction };
    return (fraction * 0x1_0000_0000) | 0;
  }

  spawn<Instance extends EntityRecord>(
    kind: Kind<Instance>,
    variants: readonly Fragment[] = [],
  ): Instance {
    const layout = this.registry.layoutOf(kind);
    const bits = variantBits(layout, variants);
    const entity = this.insert(layout, this.takeId());
    entity.i32[HEADER.variants] = bits;
    return entity as Instance;
  }

  /** A new entity with all the values of another, which may belong to another world. */
  clone(original: EntityRecord, id = this.takeId()): EntityRecord {
    const entity = this.insert(this.registry.layouts[original.kindIndex], id, original.i32);
    this.link(entity);
    return entity;
  }

  /** Adds an entity with these words, under an id that must be free. For restore and repair. */
  insert(layout: RegisteredKind, id: number, words = layout.arena.template): EntityRecord {
    const entity = layout.arena.acquire(words);
    entity.id = id;
    entity.i32[HEADER.id] = id;
    entity.alive = true;
    entity.fp = this.options.fp;
    entity.checksWrites = this.options.checksWrites ?? true;
    entity.entityTable = this.contents.live;
    entity.unregisteredWrites = this.contents.unregisteredWrites;
    const table = this.contents.tables[layout.index];
    const last = table.entities.at(-1);
    if (last && last.id > id) table.untidy = true;
    table.entities.push(entity);
    if (layout.index > 0) this.contents.live.add(entity);
    return entity;
  }

  /** Takes effect at once, but a loop that is under way still meets it, with `alive` false. */
  destroy(entity: EntityRecord): void {
    if (!entity.alive) return;
    entity.alive = false;
    this.contents.live.remove(entity);
    this.contents.tables[entity.kindIndex].untidy = true;
    this.contents.destroyed.push(entity);
  }

  all<Instance extends EntityRecord>(kind: Kind<Instance>): readonly Instance[] {
    return this.entitiesOf(this.registry.layoutOf(kind)) as readonly Instance[];
  }

  entitiesOf(layout: RegisteredKind): readonly EntityRecord[] {
    const table = this.contents.tables[layout.index];
    if (table.untidy) {
      table.entities = table.entities.filter(({ alive }) => alive).sort((a, b) => a.id - b.id);
      table.untidy = false;
    }
    return table.entities;
  }

  /** The entity with this id, if it is alive and of this kind. */
  find<Instance extends EntityRecord>(kind: Kind<Instance>, id: number): Instance | undefined {
    return this.ofKind(kind, this.findAny(id));
  }

  findAny(id: number): EntityRecord | undefined {
    return this.contents.live.withId(id);
  }

  /** As `find(kind, fragment[field])` for a handle field, but by its slot and serial number. */
  follow<Instance extends EntityRecord, Field extends string>(
    kind: Kind<Instance>,
    fragment: Readonly<Record<NoInfer<Field>, number>>,
    field: Field,
  ): Instance | undefined {
    const { record, [HANDLES]: handles } = fragment as unknown as ViewInternals;
    const handle = handles?.[field];
    if (!handle) throw new TypeError(`${field} is not a handle field of an entity's own fragment.`);
    return this.ofKind(kind, this.contents.live.follow(record, handle));
  }

  /** The second pass of a restore: once all entities exist, maps each saved id to a local handle. */
  linkHandles(): void {
    for (const layout of this.registry.layouts) {
      for (const entity of this.entitiesOf(layout)) this.link(entity);
    }
  }

  /** Counts a tick, and recycles the records of destroyed entities. */
  advanceTick(): void {
    this.core.TickCount++;
    this.recycle();
    this.afterTick?.();
  }

  /** Exchanges all contents with another world of the same registry. */
  swap(other: World): void {
    [this.contents, other.contents] = [other.contents, this.contents];
  }

  /** Hands every record back to the arena. The world cannot be used again. */
  dispose(): void {
    this.recycle();
    for (const layout of this.registry.layouts) {
      // Backwards, so that the next world gets its records in address order.
      const { entities } = this.contents.tables[layout.index];
      for (const entity of entities.splice(0).reverse()) layout.arena.release(entity);
    }
  }

  private ofKind<Instance extends EntityRecord>(kind: Kind<Instance>, entity?: EntityRecord) {
    const isOfKind = entity && entity.kindIndex === this.registry.layoutOf(kind).index;
    return isOfKind ? (entity as Instance) : undefined;
  }

  private link(entity: EntityRecord): void {
    for (const handle of this.registry.layouts[entity.kindIndex].handles) {
      this.contents.live.link(entity, handle);
    }
  }

  private takeId(): number {
    // A counter that was set back by a fault must not make two entities share an id.
    let id = this.core.NextUniqueID;
    while (id === 0 || this.findAny(id)) id++;
    this.core.NextUniqueID = id + 1;
    return id;
  }

  private recycle(): void {
    const { destroyed } = this.contents;
    for (let entity = destroyed.pop(); entity; entity = destroyed.pop()) {
      const layout = this.registry.layouts[entity.kindIndex];
      this.entitiesOf(layout);
      layout.arena.release(entity);
    }
  }
}
