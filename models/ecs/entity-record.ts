import type { FloatUnit } from '../../harness/contract/index.js';
import type { EntityTable } from './entity-table.js';
import type { Memory } from './field-type.js';
import type { Fragment, View } from './fragment.js';
import type { Marker } from './marker.js';
import { RegistryError } from './registry-error.js';
import { logUnregisteredWrites, type UnregisteredWrite } from './unregistered-writes.js';

/**
 * The words at the start of every record, from those that no hash holds to those that every hash
 * does. Each set of flags is a 64-bit integer.
 */
export const HEADER = {
  localFlag: 0,
  flag: 2,
  tag: 4,
  id: 5,
  kind: 6,
  variants: 7,
  words: 8,
} as const;

export interface RecordShape {
  /** The position of its kind in the registry. */
  readonly index: number;
  readonly words: number;
  /** The first word that each hash profile holds, and the word after its last. */
  readonly stretches: Readonly<Record<'specified' | 'full', readonly [number, number]>>;
}

/**
 * One entity's place in the arena. Records are pooled: keep an entity's `id` beyond the current
 * tick, never the object.
 */
export class EntityRecord implements Memory {
  /** Unique in its world, and never reused. */
  id = 0;
  /** False once it has been destroyed. */
  alive = false;
  /** Its handle on this peer. */
  localSlot = 0;
  localSerial = 0;
  fp: FloatUnit | undefined = undefined;
  checksWrites = true;
  entityTable: EntityTable<EntityRecord> | undefined = undefined;
  queryCache: Map<number, unknown> | undefined = undefined;
  /** Its world's log. */
  unregisteredWrites: UnregisteredWrite[] = [];
  readonly i32: Int32Array;
  readonly f32: Float32Array;
  readonly f64: Float64Array;
  readonly specifiedWords: Int32Array;
  readonly fullWords: Int32Array;
  readonly kindIndex: number;

  constructor({ index, words, stretches }: RecordShape, page: ArrayBuffer, byteOffset: number) {
    this.kindIndex = index;
    this.i32 = new Int32Array(page, byteOffset, words);
    // lockcheck: folds NaNs
    this.f32 = new Float32Array(page, byteOffset, words);
    this.f64 = new Float64Array(page, byteOffset, words / 2);
    this.specifiedWords = this.i32.subarray(...stretches.specified);
    this.fullWords = this.i32.subarray(...stretches.full);
  }

  /** The first 32 shared flags, in the registry's order, for queries. */
  get flags(): number {
    return this.i32[HEADER.flag];
  }

  /** A fragment, tag or flag that the entity's type does not show, such as an attached one. */
  get<Of extends Fragment>(fragment: Of): View<Of>;
  get(marker: Marker): boolean;
  get(member: Fragment | Marker): unknown {
    const { name } = member;
    const value = Reflect.get(this, name);
    if (value !== undefined) return value;
    if (name in this) throw new TypeError(`Entity ${this.id} was not spawned with ${name}.`);
    const kind = this.constructor.name;
    const key = 'fields' in member ? 'fragment' : 'marker';
    const line =
      this.kindIndex === 0
        ? `worldFragments: [${name}],`
        : `attachments: [{ kind: ${kind}, ${key}: ${name} }],`;
    throw new RegistryError(name, `is not registered on ${kind}`, `Add \`${line}\``);
  }

  /** Writes several fields of a fragment, or sets a tag or flag. */
  set<Of extends Fragment>(fragment: Of, values: Partial<View<Of>>): void;
  set(marker: Marker, isOn: boolean): void;
  set(member: Fragment | Marker, values: unknown): void {
    const current = this.get(member as Fragment);
    if (!('fields' in member) || member.shared) Reflect.set(this, member.name, values);
    else if (typeof values !== 'object' || values === null) {
      throw new TypeError(`${member.name} takes an object with the fields to write.`);
    } else if ('record' in values) {
      // Another entity's fragment, whose fields are accessors that `Object.assign` would miss.
      for (const name in member.fields) Reflect.set(current, name, Reflect.get(values, name));
    } else Object.assign(current, values);
  }
}

logUnregisteredWrites(EntityRecord.prototype, undefined, (entity) => entity);
