import { type EntityRecord, HEADER, type RecordShape } from './entity-record.js';
import { alignedFor, type FieldType, type Leaf, leavesAt, type Role } from './field-type.js';
import type { Fragment } from './fragment.js';
import type { Kind } from './kind.js';
import type { Marker } from './marker.js';

export interface PlacedField {
  readonly name: string;
  readonly type: FieldType;
  /** Its role on this kind, which may excuse the fragment or leave out its hash row. */
  readonly role: Role;
  /** Whether the specified hash folds it on this kind. */
  readonly specified: boolean;
  word: number;
}

export interface PlacedFragment {
  readonly fragment: Fragment;
  readonly fields: readonly PlacedField[];
  /** Its bit in the header's variant word, or 0 if every entity has it. */
  readonly variantBit: number;
}

export interface PlacedMarker {
  readonly marker: Marker;
  readonly word: number;
  readonly mask: number;
}

/** Where one kind keeps everything, and which words each consumer reads. */
export interface Layout extends RecordShape {
  readonly kind: Kind;
  readonly fragments: readonly PlacedFragment[];
  /** Those with a `restore` hook. */
  readonly restoredFragments: readonly PlacedFragment[];
  /** Those that are excused as template data. */
  readonly templateFragments: readonly PlacedFragment[];
  readonly markers: readonly PlacedMarker[];
  /** The words that a snapshot holds: the header, then field by field in row order. */
  readonly savedWords: Int32Array;
  /** All simulation state, with the header. */
  readonly simulationLeaves: readonly Leaf[];
}

/** Whether peers must agree on it. */
export function isSimulation({ role }: Pick<PlacedField, 'role'>): boolean {
  return role !== 'presentation' && role !== 'excused';
}

export function isSaved({ role }: Pick<PlacedField, 'role'>): boolean {
  return role !== 'derived' && role !== 'excused';
}

export function hasFragment({ i32 }: EntityRecord, { variantBit }: PlacedFragment): boolean {
  return (i32[HEADER.variants] & variantBit) === variantBit;
}

export function variantsOf(kind: Kind): Fragment[] {
  return (kind.variants ?? []).flatMap((set) => set.of);
}

/** All of the header but the local flags. */
const HEADER_LEAVES = Array.from(
  { length: HEADER.words - HEADER.flag },
  (_, index): Leaf => ({ word: HEADER.flag + index, width: 'i32' }),
);

function endOf(fields: readonly PlacedField[]): number {
  return Math.max(HEADER.words, ...fields.map(({ word, type }) => word + type.words));
}

function leavesOf(fields: readonly PlacedField[]): Leaf[] {
  return fields.flatMap(({ type, word }) => leavesAt(type, word));
}

function placeMarkers(kind: Kind, all: readonly Marker[]): PlacedMarker[] {
  return (kind.markers ?? []).map((marker) => {
    const bit = all.filter(({ storage }) => storage === marker.storage).indexOf(marker);
    return { marker, word: HEADER[marker.storage] + (bit >> 5), mask: 1 << (bit & 31) };
  });
}

export function createLayout(kind: Kind, index: number, markers: readonly Marker[]): Layout {
  const hashRows = Object.values(kind.hash).flat();
  const variants = variantsOf(kind);
  const fragments = [...kind.fragments, ...variants].map((fragment): PlacedFragment => {
    const isExcused = (fragment.excused ?? kind.excuses?.[fragment.name]) !== undefined;
    const fields = Object.entries(fragment.fields).map(([name, type]) => ({
      name,
      type,
      role: isExcused ? 'excused' : type.role,
      specified: hashRows.includes(fragment) && fragment.hashOrder.includes(name),
      word: 0,
    }));
    const variantBit = variants.includes(fragment) ? 1 << variants.indexOf(fragment) : 0;
    return { fragment, fields, variantBit };
  });
  const fields = fragments.flatMap((placed) => placed.fields);
  const specified = hashRows.flatMap((row) => {
    const own = fragments.find(({ fragment }) => fragment === row)?.fields ?? [];
    return row.hashOrder.flatMap((name) => own.filter((field) => field.name === name));
  });

  // What each profile hashes lies together, so that one block copy gathers it.
  const simulation = [...new Set([...specified, ...fields.filter(isSimulation)])];
  let words = HEADER.words;
  for (const field of new Set([...simulation, ...fields])) {
    field.word = alignedFor(field.type, words);
    words = field.word + field.type.words;
  }

  const saved = [...HEADER_LEAVES, ...leavesOf(fields.filter(isSaved))];
  return {
    kind,
    index,
    words: words + (words & 1),
    fragments,
    restoredFragments: fragments.filter(({ fragment }) => fragment.restore),
    templateFragments: fragments.filter(
      ({ fragment }) => fragment.template || kind.excuses?.[fragment.name] !== undefined,
    ),
    markers: placeMarkers(kind, markers),
    savedWords: Int32Array.from(
      saved.flatMap(({ word, width }) => (width === 'f64' ? [word, word + 1] : [word])),
    ),
    simulationLeaves: [...HEADER_LEAVES, ...leavesOf(simulation)],
    stretches: { specified: [HEADER.id, endOf(specified)], full: [HEADER.flag, endOf(simulation)] },
  };
}
