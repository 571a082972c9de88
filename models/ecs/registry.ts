import { Arena } from './arena.js';
import { createFieldSlots, type FieldSlot } from './field-slots.js';
import type { Width } from './field-type.js';
import type { Fragment } from './fragment.js';
import { createHashPlan, type HashPlan, wordsOfWidth } from './hash-plan.js';
import type { Kind } from './kind.js';
import { createLayout, isSaved, type Layout, variantsOf } from './layout.js';
import type { Marker } from './marker.js';
import { RecordCodec } from './record-codec.js';
import { RegistryError } from './registry-error.js';
import { checkAttachment, checkRegistry } from './registry-rules.js';
import { FWorldCore, WORLD_KIND_NAME } from './world-core.js';
import type { PartType } from './world-part.js';
import { hashText } from './xxhash.js';

/** A fragment, tag or flag for a kind that was declared elsewhere. Hashed fields are folded last. */
export type Attachment =
  | { readonly kind: Kind; readonly fragment: Fragment; readonly marker?: undefined }
  | { readonly kind: Kind; readonly marker: Marker; readonly fragment?: undefined };

export interface RegistryDeclaration {
  readonly kinds: readonly Kind[];
  readonly attachments?: readonly Attachment[];
  /** Counters, pools and settings. Every hash profile covers all their simulation fields. */
  readonly worldFragments?: readonly Fragment[];
  readonly parts?: readonly PartType[];
  /** Fragments that stand in for those of the same name. */
  readonly overrides?: readonly Fragment[];
}

/** A kind's layout, with all that is worked out from it once. */
export interface RegisteredKind extends Layout {
  readonly arena: Arena;
  readonly codec: RecordCodec;
  readonly slots: readonly FieldSlot[];
  readonly plans: { readonly specified: HashPlan; readonly full: HashPlan };
  /** Where its simulation state is, as indexes into a record's array of each width. */
  readonly columns: Readonly<Record<Width, Int32Array>>;
}

export interface RegisteredSlot {
  readonly layout: RegisteredKind;
  readonly slot: FieldSlot;
}

/** The single source of what is stored, saved, hashed and compared. */
export interface Registry {
  /** The world's own kind comes first. */
  readonly layouts: readonly RegisteredKind[];
  readonly parts: readonly PartType[];
  /** Changes with anything that changes a snapshot's bytes or a hash. */
  readonly layoutHash: bigint;
  readonly recordWordsMax: number;
  /** By path. */
  readonly slots: ReadonlyMap<string, RegisteredSlot>;
  layoutOf(kind: Kind): RegisteredKind;
  /** The same declarations, with each bit field as a plain `bool`. */
  unpacked(): Registry;
}

function resolveKind(kind: Kind, { attachments = [], overrides = [] }: RegistryDeclaration): Kind {
  const resolve = (fragments: readonly Fragment[]) =>
    fragments.map((own) => overrides.find(({ name }) => name === own.name) ?? own);
  const own = attachments.filter((one) => one.kind === kind);
  const attached = own.flatMap(({ fragment }) => fragment ?? []);
  const groups = Object.entries(kind.hash).map(([group, rows]) => [group, resolve(rows)] as const);
  const hashedRows = resolve(attached).filter(({ hashOrder }) => hashOrder.length > 0);
  if (hashedRows.length > 0) {
    if (groups.length === 0) groups.push([kind.name, []]);
    groups[groups.length - 1][1].push(...hashedRows);
  }
  return {
    ...kind,
    fragments: resolve([...kind.fragments, ...attached]),
    variants: kind.variants?.map((set) => ({ ...set, of: resolve(set.of) })),
    markers: [...(kind.markers ?? []), ...own.flatMap(({ marker }) => marker ?? [])],
    hash: Object.fromEntries(groups),
  };
}

function describeLayout({ kind, fragments, templateFragments, markers }: Layout): unknown {
  return [
    [kind.name, kind.gated, variantsOf(kind).map(({ name }) => name)],
    markers.map(({ marker, word, mask }) => [marker.name, marker.hashed, word, mask]),
    Object.values(kind.hash).map((rows) => rows.map((row) => [row.name, row.hashOrder])),
    fragments.flatMap(({ fragment, fields }) =>
      fields
        .filter(isSaved)
        .map(({ name, role, type, mask }) => [
          fragment.name,
          name,
          role,
          type.name,
          type.leaves,
          mask === -1 ? type.shape : mask,
        ]),
    ),
    // No snapshot holds these, so peers must have the same ones.
    templateFragments.map(({ fields }) => fields.map(({ type }) => type.initial)),
  ];
}

/** Checks the declarations against each other, and lays out their records. */
export function createRegistry(declared: RegistryDeclaration): Registry {
  return layOut(declared, true);
}

function layOut(declared: RegistryDeclaration, packsBits: boolean): Registry {
  const { worldFragments = [], parts = [], attachments = [] } = declared;
  attachments.forEach(checkAttachment);
  const fragments = [FWorldCore, ...worldFragments];
  const hashedRows = fragments.filter(({ hashOrder }) => hashOrder.length > 0);
  const declaredKinds: Kind[] = [
    { name: WORLD_KIND_NAME, fragments, hash: { [WORLD_KIND_NAME]: hashedRows } },
    ...declared.kinds,
  ];
  const kinds = declaredKinds.map((kind) => resolveKind(kind, declared));
  const markers = [...new Set(kinds.flatMap((kind) => kind.markers ?? []))];
  const partNames = parts.map(({ name }) => name);
  checkRegistry(kinds, markers, partNames, declared.overrides ?? []);

  const layouts = kinds.map((kind, index): RegisteredKind => {
    const layout = createLayout(kind, index, markers, packsBits);
    const { simulationLeaves } = layout;
    const arena = new Arena(layout);
    return {
      ...layout,
      arena,
      codec: new RecordCodec(layout, arena.template),
      slots: createFieldSlots(layout),
      plans: {
        specified: createHashPlan(layout, 'specified'),
        full: createHashPlan(layout, 'full'),
      },
      columns: {
        i32: wordsOfWidth(simulationLeaves, 'i32'),
        f32: wordsOfWidth(simulationLeaves, 'f32'),
        f64: wordsOfWidth(simulationLeaves, 'f64').map((word) => word >> 1),
      },
    };
  });
  const byKind = new Map(declaredKinds.map((kind, index) => [kind, layouts[index]]));
  function layoutOf(kind: Kind): RegisteredKind {
    const layout = byKind.get(kind);
    if (layout) return layout;
    throw new RegistryError(kind.name, 'is not a kind of this registry', 'Add it to `kinds`');
  }
  for (const { kind } of attachments) layoutOf(kind);

  const slots = new Map(
    layouts.flatMap((layout) => layout.slots.map((slot) => [slot.path, { layout, slot }] as const)),
  );
  const recordWordsMax = Math.max(...layouts.map(({ words }) => words));
  let plain: Registry | undefined;
  const unpacked = () => (plain ??= layOut(declared, false));
  let layoutHash: bigint | undefined;
  return {
    layouts,
    parts,
    recordWordsMax,
    slots,
    layoutOf,
    unpacked,
    // Most peers never take a snapshot.
    get layoutHash() {
      layoutHash ??= hashText(JSON.stringify([layouts.map(describeLayout), partNames]));
      return layoutHash;
    },
  };
}
