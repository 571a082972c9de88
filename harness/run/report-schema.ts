import * as z from 'zod';
import { caseSchema } from '../corpus/case-schema.js';
import { failureSchema } from '../play/failure.js';

export const REPORT_FORMAT = 1;

const count = z.int().min(0);

/** Sums, so that batches and shards add up. */
const totalsSchema = z.object({
  runs: count.describe('Scenarios played; for a replay, cases.'),
  ticksCompared: count,
  probes: z.record(z.string(), count),
  differences: z.record(
    z.string(),
    z.object({
      scenarios: count.describe('Scenarios that had it on.'),
      met: count.describe('Those in which the subject was seen to use what it changes.'),
    }),
  ),
  faults: z.object({ ineffective: count, repaired: count, knownBlindSpots: count }),
  blindSpots: z
    .record(z.string(), z.object({ faults: count, noticed: count, ticksUntilNoticedSum: count }))
    .describe('By `unhashed` pattern.'),
  knownFailures: count.default(0).describe('Scenarios that ended at a known bug.'),
  warnings: z.array(z.string()).default([]).describe('What the verdict does not show.'),
  unplayed: z.array(z.string()).default([]).describe('Why a part of the run could not be played.'),
});

const reportedFailureSchema = z.object({
  subject: z.string(),
  ...failureSchema.shape,
  commands: count.describe('Replicated, local and earlier-match commands together.'),
  case: z.string().nullable().describe('The case file; null where none was written.'),
  caseData: caseSchema.describe('The case, with its subject named from the working folder.'),
  unmet: z.string().optional().describe('For a stored case: why it does not meet its `expect`.'),
  search: z
    .object({
      property: z.string().describe('The property whose search met it.'),
      scenario: count.describe('The index of the scenario, from 0.'),
      commandsBefore: count,
      shrinkPlays: count,
    })
    .optional(),
});

const propertySchema = z.object({
  name: z.string(),
  status: z.enum(['passed', 'failed', 'skipped', 'stopped']),
  reason: z.string().optional().describe('Why it was skipped or stopped.'),
  runs: count,
  ticksCompared: count,
  failedScenario: count.optional().describe('The first scenario on which its search failed.'),
  injectsFaults: z.boolean(),
});

const caseResultSchema = z.object({
  case: z.string(),
  status: z.enum(['passed', 'failed-as-expected', 'failed', 'not-run', 'updated']),
  reason: z.string().optional(),
});

const subjectSchema = z.object({
  name: z.string(),
  module: z.string().describe('Its built-in name, or its path from the working folder.'),
  fingerprint: z.string().describe('Equal for shards of the same code and options.'),
  hasFullBudget: z.boolean().describe('The default budget or more was asked for.'),
  isWhole: z.boolean().describe('No property and no difference was left out.'),
  declaredProbes: z.array(z.string()),
  properties: z.array(propertySchema),
  cases: z.array(caseResultSchema),
  ...totalsSchema.shape,
});

export const reportSchema = z
  .object({
    format: z.literal(REPORT_FORMAT),
    verdict: z.enum(['pass', 'fail', 'inconclusive']),
    seed: z.int().nullable().describe('Null for a replay.'),
    runs: totalsSchema.shape.runs,
    ticksCompared: count,
    failures: z.array(reportedFailureSchema),
    inconclusive: z.array(z.string()).describe('Why a run with no failure proves too little.'),
    subjects: z.array(subjectSchema),
    shard: z.object({ index: z.int().min(1), count: z.int().min(1) }).optional(),
    soak: z.boolean().optional().describe('The search went on after failures.'),
    interrupted: z.boolean().optional(),
    durationMs: count,
  })
  .meta({ title: 'A lockcheck report' });

export type Report = z.infer<typeof reportSchema>;
export type ReportedFailure = z.infer<typeof reportedFailureSchema>;
export type SubjectReport = z.infer<typeof subjectSchema>;
export type PropertyReport = z.infer<typeof propertySchema>;
export type CaseResult = z.infer<typeof caseResultSchema>;
export type Totals = z.infer<typeof totalsSchema>;
