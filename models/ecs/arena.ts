import { compileEntityClass, type EntityClass } from './entity-class.js';
import { EntityRecord, HEADER } from './entity-record.js';
import type { Layout } from './layout.js';

const PAGE_RECORDS_MIN = 8;
const PAGE_RECORDS_MAX = 512;

/**
 * The records of one kind, for every world of a registry. Pages never move and are never freed,
 * so a new match or a scratch world allocates nothing once the arena has grown.
 */
export class Arena {
  /** A record with every field at its initial value. */
  readonly template: Int32Array;
  private readonly free: EntityRecord[] = [];
  private entityClass: EntityClass | undefined;
  private capacity = 0;

  constructor(private readonly layout: Layout) {
    const blank = new EntityRecord(layout, new ArrayBuffer(layout.words * 4), 0);
    blank.i32[HEADER.kind] = layout.index;
    for (const { fields } of layout.fragments) {
      for (const { type, word } of fields) type.write(blank, word, type.initial);
    }
    this.template = blank.i32;
  }

  /** A record with a copy of these words, and with the caches of its queries marked dirty. */
  acquire(words: Int32Array): EntityRecord {
    const record = this.free.pop() ?? this.grow();
    record.i32.set(words);
    record.queryCache = undefined;
    return record;
  }

  release(record: EntityRecord): void {
    record.alive = false;
    record.entityTable = undefined;
    for (const { entity, owner, name } of record.unregisteredWrites) {
      if (entity === record) Reflect.deleteProperty(owner, name);
    }
    this.free.push(record);
  }

  private grow(): EntityRecord {
    const { words } = this.layout;
    this.entityClass ??= compileEntityClass(this.layout);
    const count = Math.min(Math.max(this.capacity, PAGE_RECORDS_MIN), PAGE_RECORDS_MAX);
    const page = new ArrayBuffer(count * words * 4);
    const records: EntityRecord[] = [];
    for (let slot = 0; slot < count; slot++) {
      records.push(new this.entityClass(this.layout, page, slot * words * 4));
    }
    this.capacity += count;
    this.free.push(...records.slice(1).reverse());
    return records[0];
  }
}
