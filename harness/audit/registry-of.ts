import * as z from 'zod';
import type { RegistryListing } from '../contract/registry.js';
import type { Subject } from '../contract/subject.js';
import { InputError } from '../plumbing/input-error.js';
import { describeIssue } from '../plumbing/read-json.js';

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
export function fieldNamesIn(groups: RegistryListing['snapshot']): Set<string> {
  const allRows = Object.values(groups).flatMap((group) => Object.entries(group));
  return new Set(
    allRows.flatMap(([fragment, fields]) => fields.map((one) => `${fragment}.${one}`)),
  );
}
