import * as z from 'zod';
import { DIFFERENCES } from '../contract/differences.js';

const kindSchema = z.enum([
  'desync',
  'hash-only',
  'blind-spot',
  'no-convergence',
  'crash',
  'hang',
  'flaky',
]);

const sideSchema = z.object({
  side: z.string().describe('Whose value this is, such as "peer 0" or "peer 1, restored".'),
  text: z.string(),
  bits: z.string().optional().describe('For a float: its bits in hexadecimal.'),
});

const placeSchema = z.object({ file: z.string(), line: z.int(), column: z.int() });

/** What went wrong in one trial. */
export const findingSchema = z.object({
  property: z.string(),
  kind: kindSchema,
  tick: z.int(),
  path: z.string().nullable(),
  pattern: z.string().nullable().describe('The path, with * for each index, id and label.'),
  system: z.string(),
  message: z.string().optional(),
  values: z.array(sideSchema).describe('Both values at the path; both hashes for hash-only.'),
  otherPaths: z.array(z.string()).describe('Some further paths that differ on that tick.'),
  hashNoticedTick: z
    .int()
    .nullable()
    .optional()
    .describe("When the subject's own hash first differed; null if it never did."),
  callSites: z.array(placeSchema.extend({ difference: z.enum(DIFFERENCES), builtIn: z.string() })),
  thrownAt: placeSchema.optional(),
  events: z
    .array(z.object({ tick: z.int(), peer: z.int(), action: z.string() }))
    .describe('Snapshots, restores and repairs, in the order in which they were done.'),
});

export type Finding = z.infer<typeof findingSchema>;
export type Kind = Finding['kind'];

/** Equal for findings that count as one failure. */
export function failureKey(
  finding: Pick<Finding, 'property' | 'kind' | 'pattern' | 'system' | 'thrownAt'>,
): string {
  const { property, kind, pattern, system, thrownAt } = finding;
  const isInCall = kind === 'crash' || kind === 'hang';
  return JSON.stringify([
    property,
    kind,
    isInCall ? [system, thrownAt?.file, thrownAt?.line] : pattern,
  ]);
}
