import type { RegistryListing } from '../contract/registry.js';
import { counted, plainText } from '../plumbing/text.js';
import { fieldNamesIn } from './registry-of.js';

type Groups = RegistryListing['snapshot'];

function describeRows(title: string, rows: Groups[string]): string[] {
  const lines = Object.entries(rows).map(([name, fields]) => `  ${name}: ${fields.join(', ')}`);
  return lines.length > 0 ? [title, ...lines, ''] : [];
}

function describeGroups(side: string, groups: Groups): string[] {
  return Object.entries(groups).flatMap(([name, rows]) =>
    describeRows(`${side} group ${name}`, rows),
  );
}

function count(groups: Groups): string {
  const fragments = new Set(Object.values(groups).flatMap((rows) => Object.keys(rows)));
  return `${counted(fieldNamesIn(groups).size, 'field')} in ${counted(fragments.size, 'fragment')}`;
}

export function describeRegistry(listing: RegistryListing): string {
  const excused = Object.entries({ ...listing.excludedFragments, ...listing.excludedFields });
  return [
    ...describeGroups('Snapshot', listing.snapshot),
    ...describeGroups('Hash', listing.hash),
    ...describeRows('World state', listing.world),
    ...describeRows('Excused', Object.fromEntries(excused.map(([name, why]) => [name, [why]]))),
    `Snapshot tags: ${listing.snapshotTags.join(', ') || 'none'}`,
    `Hash tags: ${listing.hashTags.join(', ') || 'none'}`,
    `Saved: ${count(listing.snapshot)}. Hashed: ${count(listing.hash)}.`,
  ]
    .map(plainText)
    .join('\n');
}
