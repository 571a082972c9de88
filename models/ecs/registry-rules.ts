import { EntityRecord } from './entity-record.js';
import type { Fragment } from './fragment.js';
import type { Kind } from './kind.js';
import { variantsOf } from './layout.js';
import type { Marker } from './marker.js';
import { RegistryError } from './registry-error.js';

const VARIANTS_MAX = 32;
const MARKERS_MAX = { tag: 32, flag: 64, localFlag: 64 };
const RECORD = new EntityRecord(
  { index: 0, words: 0, stretches: { specified: [0, 0], full: [0, 0] } },
  new ArrayBuffer(0),
  0,
);

function fragmentsOf(kind: Kind): Fragment[] {
  return [...kind.fragments, ...variantsOf(kind)];
}

function firstRepeated(names: readonly string[]): string | undefined {
  return names.find((name, index) => names.indexOf(name) !== index);
}

function checkMembers(kind: Kind): void {
  const names = [...fragmentsOf(kind), ...(kind.markers ?? [])].map(({ name }) => name);
  const repeated = firstRepeated(names);
  if (repeated) throw new RegistryError(repeated, `is on ${kind.name} twice`, 'List it once');
  const reserved = names.find((name) => name in RECORD);
  if (reserved) throw new RegistryError(reserved, 'is a member of every entity', 'Rename it');
  if (variantsOf(kind).length > VARIANTS_MAX) {
    throw new RegistryError(kind.name, `has over ${VARIANTS_MAX} variants`, 'Split the kind');
  }
  for (const [name, reason] of Object.entries(kind.excuses ?? {})) {
    if (!names.includes(name) || !reason.trim()) {
      throw new RegistryError(
        name,
        `has an excuse on ${kind.name} that lacks its fragment or its reason`,
        'Excuse only fragments of the kind, and say why',
      );
    }
  }
}

function checkHashRows(kind: Kind): void {
  const rows = Object.values(kind.hash).flat();
  const repeated = firstRepeated(rows.map(({ name }) => name));
  if (repeated)
    throw new RegistryError(repeated, `is hashed twice on ${kind.name}`, 'List it once');
  for (const row of rows) {
    if (!fragmentsOf(kind).includes(row) || kind.excuses?.[row.name] !== undefined) {
      throw new RegistryError(
        row.name,
        `is hashed on ${kind.name} but not saved there, so every snapshot would be refused`,
        "Add it to the kind's fragments with no excuse, or take it out of the hash group",
      );
    }
    if (row.hashOrder.length === 0) {
      throw new RegistryError(
        row.name,
        `is in a hash group of ${kind.name} but has no hashed field`,
        'Wrap a field in hashed(), or take the fragment out of the group',
      );
    }
  }
}

function checkFragment(fragment: Fragment, kinds: readonly Kind[]): void {
  const isFolded = kinds.some((kind) => Object.values(kind.hash).flat().includes(fragment));
  if (fragment.hashOrder.length > 0 && !isFolded) {
    throw new RegistryError(
      `${fragment.name}.${fragment.hashOrder[0]}`,
      'is hashed, but no kind folds its fragment',
      "Add the fragment to a kind's hash group, or remove hashed()",
    );
  }
  for (const kind of kinds) {
    if (
      kind.wholeGroup &&
      kind.wholeGroup === fragment.group &&
      !kind.fragments.includes(fragment)
    ) {
      throw new RegistryError(
        fragment.name,
        `is in the group "${fragment.group}", but ${kind.name} lack it`,
        'Add it to that kind, or move it to another group',
      );
    }
  }
}

export function checkAttachment(attachment: { kind: Kind; fragment?: Fragment; marker?: Marker }) {
  const { kind, fragment, marker } = attachment;
  const isSound = fragment ? fragment.fields && !marker : marker?.storage;
  if (kind?.fragments && isSound) return;
  throw new RegistryError(
    `An attachment to ${kind?.name}`,
    'is not usable',
    'Write { kind, fragment } for a fragment, or { kind, marker } for a tag or flag',
  );
}

/** Checks what no single declaration can: that the kinds, fragments and markers fit together. */
export function checkRegistry(
  kinds: readonly Kind[],
  markers: readonly Marker[],
  partNames: readonly string[],
  overrides: readonly Fragment[],
): void {
  const fragments = [...new Set(kinds.flatMap(fragmentsOf))];
  const repeated =
    firstRepeated([...kinds.map(({ name }) => name), ...partNames]) ??
    firstRepeated([...fragments, ...markers].map(({ name }) => name));
  if (repeated) {
    throw new RegistryError(repeated, 'is declared twice', 'Share one declaration, or rename one');
  }
  const unused = overrides.find(({ name }) => !fragments.some((one) => one.name === name));
  if (unused) {
    throw new RegistryError(unused.name, 'overrides no fragment', 'Check its name, or attach it');
  }
  for (const kind of kinds) {
    checkMembers(kind);
    checkHashRows(kind);
  }
  for (const fragment of fragments) checkFragment(fragment, kinds);
  for (const [storage, most] of Object.entries(MARKERS_MAX)) {
    const extra = markers.filter((marker) => marker.storage === storage).at(most);
    if (extra) {
      throw new RegistryError(extra.name, `is past the limit of ${most}`, 'Use a bool field');
    }
  }
}
