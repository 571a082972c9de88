import type { FloatUnit } from '../../harness/subject/index.js';
import type { Memory } from './field-type.js';
import type { Fragment, View } from './fragment.js';
import { RegistryError } from './registry-error.js';
import { logUnregisteredWrites, type UnregisteredWrite } from './unregistered-writes.js';

/** The words at the start of every record. Each set of flags is a 64-bit integer. */
export const HEADER = { id: 0, kind: 1, variants: 2, tag: 3, flag: 4, localFlag: 6, words: 8 };

/**
 * One entity's place in the arena. Records are pooled: keep an entity's `id` beyond the current
 * tick, never the object.
 */
export class EntityRecord implements Memory {
  /** Unique in its world, and never reused. */
  id = 0;
  /** False once it has been destroyed. */
  alive = false;
  fp: FloatUnit | undefined = undefined;
  /** Its world's log. */
  unregisteredWrites: UnregisteredWrite[] = [];
  readonly i32: Int32Array;
  readonly f32: Float32Array;
  readonly f64: Float64Array;

  constructor(
    /** The position of its kind in the registry. */
    readonly kindIndex: number,
    page: ArrayBuffer,
    byteOffset: number,
    words: number,
  ) {
    this.i32 = new Int32Array(page, byteOffset, words);
    this.f32 = new Float32Array(page, byteOffset, words);
    this.f64 = new Float64Array(page, byteOffset, words / 2);
  }

  /** The first 32 shared flags, in the registry's order, for queries. */
  get flags(): number {
    return this.i32[HEADER.flag];
  }

  /** A fragment that the entity's type does not show, such as one added by an extension. */
  get<Of extends Fragment>(fragment: Of): View<Of> {
    const view = Reflect.get(this, fragment.name) as View<Of> | undefined;
    if (view) return view;
    const { name } = fragment;
    if (name in this) throw new TypeError(`Entity ${this.id} was not spawned with ${name}.`);
    const line =
      this.kindIndex === 0
        ? `worldFragments: [${name}],`
        : `attachments: [{ kind: ${this.constructor.name}, fragment: ${name} }],`;
    throw new RegistryError(
      name,
      `is not registered on ${this.constructor.name}`,
      `Add \`${line}\``,
    );
  }

  /** Writes several fields of a fragment. */
  set<Of extends Fragment>(fragment: Of, values: Partial<View<Of>>): void {
    if (fragment.shared) Reflect.set(this, fragment.name, { ...this.get(fragment), ...values });
    else Object.assign(this.get(fragment), values);
  }
}

logUnregisteredWrites(EntityRecord.prototype, undefined, (entity) => entity);
