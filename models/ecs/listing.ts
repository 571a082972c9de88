import type { RegistryListing } from '../../harness/contract/index.js';
import { isSaved, isSimulation } from './layout.js';
import type { Registry } from './registry.js';

/**
 * For a subject's `registry`.
 *
 * @param firstRows Fragments that lead their snapshot groups, in this order. The others follow as
 *   the kinds list them. It lets a listing match an engine's rows, and changes no snapshot.
 */
export function listRegistry(
  { layouts: [own, ...layouts], slots }: Registry,
  firstRows: readonly string[] = [],
): RegistryListing {
  const tags = [...new Set(layouts.flatMap(({ kind }) => kind.markers ?? []))].filter(
    ({ storage }) => storage === 'tag',
  );
  const listing: RegistryListing = {
    snapshot: { shared: {} },
    hash: {},
    snapshotTags: tags.map(({ name }) => name),
    hashTags: tags.filter(({ hashed }) => hashed).map(({ name }) => name),
    excludedFragments: {
      FEntityFlagFragment: "saved in each record's header; a restore clears its local bits",
    },
    excludedFields: {},
    world: Object.fromEntries(
      own.fragments.map(({ fragment }) => [fragment.name, Object.keys(fragment.fields)]),
    ),
    fields: [...slots.values()]
      .filter(({ slot }) => slot.role !== 'excused')
      .map(({ slot }) => ({
        name: slot.name,
        path: slot.path,
        saved: isSaved(slot),
        simulation: isSimulation(slot),
      })),
  };
  const listed = new Set<string>();
  for (const { kind, fragments } of layouts) {
    for (const { fragment, fields } of fragments) {
      const excuse = kind.excuses?.[fragment.name];
      if (fragment.excused !== undefined || excuse !== undefined) {
        listing.excludedFragments[fragment.name] = fragment.excused ?? `on ${kind.name}: ${excuse}`;
      } else if (!listed.has(fragment.name)) {
        listed.add(fragment.name);
        const group = fragment.group ?? kind.wholeGroup ?? kind.name;
        listing.snapshot[group] ??= {};
        listing.snapshot[group][fragment.name] = fields.filter(isSaved).map(({ name }) => name);
        for (const { name, type } of fields) {
          if (type.reason) listing.excludedFields[`${fragment.name}.${name}`] = type.reason;
        }
      }
    }
    for (const [group, rows] of Object.entries(kind.hash)) {
      listing.hash[group] ??= {};
      for (const row of rows) listing.hash[group][row.name] = [...row.hashOrder];
    }
  }
  const placeOf = (name: string) =>
    firstRows.includes(name) ? firstRows.indexOf(name) : firstRows.length;
  for (const [group, rows] of Object.entries(listing.snapshot)) {
    listing.snapshot[group] = Object.fromEntries(
      Object.entries(rows).sort(([a], [b]) => placeOf(a) - placeOf(b)),
    );
  }
  return listing;
}
