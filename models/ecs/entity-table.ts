import type { Memory } from './field-type.js';

/** A local handle is a slot and a serial number. */
export const LOCAL_HANDLE_WORDS = 2;
/** The serial number of a handle whose id named no entity when it was linked. */
const NOT_FOUND = -1;

/** Where a record keeps one handle field. */
export interface HandleWords {
  /** The target's unique id, which is saved and hashed. */
  readonly word: number;
  /** The local handle, which is neither. */
  readonly localWord: number;
}

/**
 * One world's live entities, by unique id and by local handle. Slots are reused, and a restore deals
 * them out anew, so peers in sync have different handles for the same entity.
 */
export class EntityTable<Entity extends { id: number; localSlot: number; localSerial: number }> {
  private readonly byId = new Map<number, Entity>();
  private readonly bySlot: (Entity | undefined)[] = [];
  private readonly freeSlots: number[] = [];
  private lastSerial = 0;

  get size(): number {
    return this.byId.size;
  }

  add(entity: Entity): void {
    entity.localSlot = this.freeSlots.pop() ?? this.bySlot.length;
    entity.localSerial = ++this.lastSerial;
    this.bySlot[entity.localSlot] = entity;
    this.byId.set(entity.id, entity);
  }

  remove(entity: Entity): void {
    this.bySlot[entity.localSlot] = undefined;
    this.freeSlots.push(entity.localSlot);
    this.byId.delete(entity.id);
  }

  withId(id: number): Entity | undefined {
    return id === 0 ? undefined : this.byId.get(id);
  }

  /** Works out a field's local handle from its id. */
  link({ i32 }: Memory, { word, localWord }: HandleWords): void {
    const target = this.withId(i32[word]);
    i32[localWord] = target?.localSlot ?? 0;
    i32[localWord + 1] = target?.localSerial ?? (i32[word] === 0 ? 0 : NOT_FOUND);
  }

  /** The entity in the handle's slot, unless the slot has changed hands since. */
  follow({ i32 }: Memory, { word, localWord }: HandleWords): Entity | undefined {
    const serial = i32[localWord + 1];
    // It may have been spawned since, and a restored peer would then find it.
    if (serial === NOT_FOUND) return this.withId(i32[word]);
    const target = this.bySlot[i32[localWord]];
    return target?.localSerial === serial ? target : undefined;
  }
}
