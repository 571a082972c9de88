import { type EntityRecord, HEADER, type RecordShape } from './entity-record.js';
import { type HandleWords, LOCAL_HANDLE_WORDS } from './entity-table.js';
import {
  alignedFor,
  bytesOf,
  type FieldType,
  type Leaf,
  leavesAt,
  type Role,
} from './field-type.js';
import type { Fragment } from './fragment.js';
import type { Kind } from './kind.js';
import type { Marker } from './marker.js';

export interface PlacedField {
  readonly name: string;
  /** The declared type, fitted to the field's bit or local handle if it has one. */
  type: FieldType;
  /** Its role on this kind, which may excuse the fragment or leave out its hash row. */
  readonly role: Role;
  /** Whether the specified hash folds it on this kind. */
  readonly specified: boolean;
  word: number;
  /** Its bits in that word: all of them, unless it is a bit field. */
  mask: number;
  /** Set on a field of the type `handle`. */
  handle?: HandleWords;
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
  /** The bits of each. A snapshot gives a bit field a word of its own. */
  readonly savedMasks: Int32Array;
  readonly handles: readonly HandleWords[];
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

function placeBit(field: PlacedField, mask: number): void {
  const read: FieldType['read'] = ({ i32 }, word) => (i32[word] & mask) !== 0;
  const write: FieldType['write'] = ({ i32 }, word, isOn) => {
    i32[word] = isOn ? i32[word] | mask : i32[word] & ~mask;
  };
  field.mask = mask;
  field.type = { ...field.type, read, write, describe: read };
}

function placeHandle(field: PlacedField, localWord: number): HandleWords {
  const handle = { word: field.word, localWord };
  const write: FieldType['write'] = (memory, word, id) => {
    memory.i32[word] = id as number;
    memory.entityTable?.link(memory, handle);
  };
  field.handle = handle;
  field.type = { ...field.type, write };
  return handle;
}

/** Gives the fields their words in this order, and returns the word after the last. */
function placeFields(fields: Iterable<PlacedField>, bytes: readonly PlacedField[][]): number {
  let words: number = HEADER.words;
  for (const field of fields) {
    if (field.word !== 0) continue;
    field.word = alignedFor(field.type, words);
    words = field.word + field.type.words;
    // A byte of bit fields has a word to itself, whose other bits stay zero.
    const byte = bytes.find((bits) => bits.includes(field)) ?? [];
    for (const [bit, sharer] of byte.entries()) {
      sharer.word = field.word;
      placeBit(sharer, 1 << bit);
    }
  }
  return words;
}

function placeMarkers(kind: Kind, all: readonly Marker[]): PlacedMarker[] {
  return (kind.markers ?? []).map((marker) => {
    const bit = all.filter(({ storage }) => storage === marker.storage).indexOf(marker);
    return { marker, word: HEADER[marker.storage] + (bit >> 5), mask: 1 << (bit & 31) };
  });
}

/** @param packsBits Whether bit fields share bytes. If not, each is a plain `bool`. */
export function createLayout(
  kind: Kind,
  index: number,
  markers: readonly Marker[],
  packsBits: boolean,
): Layout {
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
      mask: -1,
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
  const bytes = packsBits ? fragments.flatMap((placed) => bytesOf(placed.fields)) : [];
  const fieldsEnd = placeFields([...simulation, ...fields], bytes);
  const handles = fields
    .filter(({ type }) => type.name === 'handle')
    .map((field, at) => placeHandle(field, fieldsEnd + at * LOCAL_HANDLE_WORDS));
  const words = fieldsEnd + handles.length * LOCAL_HANDLE_WORDS;

  const savedWords = HEADER_LEAVES.map(({ word }) => word);
  const savedMasks = savedWords.map(() => -1);
  for (const { type, word, mask } of fields.filter(isSaved)) {
    for (const leaf of type.leaves) {
      savedMasks.push(mask);
      savedWords.push(word + leaf.word);
      if (leaf.width !== 'f64') continue;
      savedMasks.push(mask);
      savedWords.push(word + leaf.word + 1);
    }
  }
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
    savedWords: new Int32Array(savedWords),
    savedMasks: new Int32Array(savedMasks),
    handles,
    simulationLeaves: HEADER_LEAVES.concat(
      ...simulation.map(({ type, word }) => leavesAt(type, word)),
    ),
    stretches: { specified: [HEADER.id, endOf(specified)], full: [HEADER.flag, endOf(simulation)] },
  };
}
