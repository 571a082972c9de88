// A subject's registry: checked, and listed for `lockcheck registry`.
import * as z from 'zod';
import type { RegistryListing } from '../contract/registry.js';
import type { Subject } from '../contract/subject.js';
import { InputError } from '../plumbing/input-error.js';
import { describeIssue } from '../plumbing/read-json.js';
import { counted, plainText } from '../plumbing/text.js';

type Groups = RegistryListing['snapshot'];

const names = z.array(z.string());
const rows = z.record(z.string(), names);
const reasons = z.record(z.string(), z.string());

const listingSchema = z.object({
  snapshot: z.record(z.string(), rows),
  hash: z.record(z.string(), rows),
  snapshotTags: names,
  hashTags: names,
  excludedFragments: reasons,
  excludedFields: reasons,
  world: rows,
  macroPrefix: z.string().optional(),
  fields: z.array(
    z.object({ name: z.string(), path: z.string(), saved: z.boolean(), simulation: z.boolean() }),
  ),
});

const HOW = 'With lockcheck/ecs, give the subject `registry: listRegistry(registry)`.';

/** @throws InputError where the subject has none. */
export function registryOf({ name, registry }: Subject): RegistryListing {
  if (registry === undefined) {
    throw new InputError(
      `${name} has no registry, so there are no fields to list or audit. ${HOW}`,
    );
  }
  const { data, error } = listingSchema.safeParse(registry, { reportInput: true });
  if (error) {
    throw new InputError(
      `The registry of ${name} is not a listing: ${describeIssue(error)} ${HOW}`,
    );
  }
  return data;
}

/** The distinct `Fragment.Field` names in some groups of rows. */
export function fieldNamesIn(groups: Groups): Set<string> {
  const allRows = Object.values(groups).flatMap((group) => Object.entries(group));
  return new Set(
    allRows.flatMap(([fragment, fields]) => fields.map((one) => `${fragment}.${one}`)),
  );
}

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
