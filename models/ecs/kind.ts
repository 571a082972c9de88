import type { EntityRecord } from './entity-record.js';
import type { Fragment, View } from './fragment.js';
import type { Marker } from './marker.js';
import { checkName } from './registry-error.js';

/** Fragments of which an entity has one at most, chosen when it is spawned. */
interface VariantSet<Variant extends Fragment> {
  readonly of: readonly Variant[];
  /** Whether it must have one. Default: false. */
  readonly required?: boolean;
}

type Views<Of extends Fragment> = { readonly [One in Of as One['name']]: View<One> };

type Members<Always extends Fragment, Variant extends Fragment, Bit extends Marker> = EntityRecord &
  Views<Always> &
  Partial<Views<Variant>> & { [One in Bit as One['name']]: boolean };

/** A kind of entity. */
export interface Kind<Instance extends EntityRecord = EntityRecord> {
  /** Its key in `state()`, such as `agents`. */
  readonly name: string;
  readonly fragments: readonly Fragment[];
  readonly variants?: readonly VariantSet<Fragment>[];
  readonly markers?: readonly Marker[];
  /** Hash group → the fragments whose hashed fields the specified hash folds, in order. */
  readonly hash: Readonly<Record<string, readonly Fragment[]>>;
  /** Whether the specified hash covers it only with `bEnableFxHash`. Default: false. */
  readonly gated?: boolean;
  /** A snapshot group of which this kind must hold every fragment. */
  readonly wholeGroup?: string;
  /** Fragment name → why it is template data on this kind, and neither saved nor compared. */
  readonly excuses?: Readonly<Record<string, string>>;
  /** Fills in excused fields again after a restore, from the saved ones. */
  restore?(entity: Instance): void;
}

/** An entity of a kind, with its fragments, tags and flags as properties. */
export type Entity<Of extends Kind> = Of extends Kind<infer Instance> ? Instance : never;

export function defineKind<
  Always extends Fragment,
  const Sets extends readonly VariantSet<Fragment>[] = [],
  Bit extends Marker = never,
>(
  kind: Omit<Kind, 'fragments' | 'variants' | 'markers' | 'restore' | 'hash'> & {
    readonly hash?: Kind['hash'];
    readonly fragments: readonly Always[];
    readonly variants?: Sets;
    readonly markers?: readonly Bit[];
    restore?(entity: NoInfer<Members<Always, Sets[number]['of'][number], Bit>>): void;
  },
): Kind<Members<Always, Sets[number]['of'][number], Bit>> {
  checkName(kind.name);
  return { ...kind, hash: kind.hash ?? {} };
}
