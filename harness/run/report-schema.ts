import * as z from 'zod';
import { caseSchema } from '../corpus/case-schema.js';
import { failureSchema } from '../play/failure.js';

export const REPORT_FORMAT = 3;

const count = z.int().min(0);

const ticksPlayed = count
  .default(0)
  .describe('The ticks of compared scenarios, whether their state was read or not.');

const reachSums = {
  explored: count.default(0).describe('Scenarios that the guided search tried.'),
  uncompared: count.default(0).describe('Those that it kept, and that the budget had no room for.'),
  lateBranches: count
    .default(0)
    .describe("Branches that it first reached in the last quarter of the subject's `ticks`."),
  matchesFinished: count.default(0).describe('Compared scenarios that ran until `isOver`.'),
  matchesChanged: count.default(0).describe('Compared scenarios in which state or hash changed.'),
  commands: z
    .record(z.string(), z.object({ played: count, effective: count }))
    .default({})
    .describe(
      "By type, in the first property's scenarios. `effective` is estimated from a sample.",
    ),
};

const reachSchema = z.object({
  ...reachSums,
  hasCommands: z.boolean().default(false).describe('It has commands, legal commands or inputs.'),
  hasEnd: z.boolean().default(false).describe('The subject has `isOver`.'),
  lines: count.default(0).describe("Lines of code in the subject's own files."),
  linesRun: count.default(0).describe('Those that compared scenarios ran.'),
  lineMask: z.string().optional().describe("In a shard's report: which they are."),
  neverRan: z
    .array(z.object({ name: z.string(), file: z.string(), line: count, size: count }))
    .default([])
    .describe('The largest functions that never ran. `size` is in lines.'),
  unreachedSites: z
    .array(z.object({ file: z.string(), line: count, builtIn: z.string(), difference: z.string() }))
    .default([])
    .describe("The game's calls of built-ins that differ, which no compared scenario made."),
});

/** Sums, so that batches and shards add up. */
const totalsSchema = z.object({
  runs: count.describe('Scenarios played; for a replay, cases.'),
  ticksCompared: count,
  ticksPlayed,
  positionsCompared: count.default(0).describe('In sessions: those at which two observations met.'),
  networkHits: z
    .record(z.string(), count)
    .default({})
    .describe(
      "By type of network fault: the messages that it hit, or a peer's ticks, links or peers.",
    ),
  probes: z.record(z.string(), count),
  differences: z.record(
    z.string(),
    z.object({
      scenarios: count.describe('Scenarios that had it on.'),
      met: count.describe('Those in which the subject was seen to use what it changes.'),
    }),
  ),
  faults: z.object({
    ineffective: count,
    repaired: count,
    knownBlindSpots: count,
    noticed: count.default(0).describe('By the hash of a simulation that cannot be repaired.'),
  }),
  blindSpots: z
    .record(z.string(), z.object({ faults: count, noticed: count, ticksUntilNoticedSum: count }))
    .describe('By `unhashed` pattern.'),
  knownFailures: count.default(0).describe('Scenarios that met a known bug.'),
  endedAtKnownBugs: count.default(0).describe('Those that could not be checked past it.'),
  warnings: z.array(z.string()).default([]).describe('What the verdict does not show.'),
  ignored: z
    .record(z.string(), count)
    .default({})
    .describe('By `ignore` pattern: the scenarios in which it matched.'),
  functionsPassedOver: z
    .array(z.string())
    .default([])
    .describe('Path patterns at which state held functions.'),
  unplayed: z.array(z.string()).default([]).describe('Why a part of the run could not be played.'),
  reach: z.object(reachSums),
});

const reportedFailureSchema = z.object({
  subject: z.string(),
  ...failureSchema.shape,
  ownDifferences: z
    .record(z.string(), z.string())
    .optional()
    .describe('The descriptions of those among `differences`.'),
  commands: count.describe('Replicated, local and earlier-match commands together.'),
  peers: count.optional().describe('In a session: how many peers its case has.'),
  network: count.optional().describe('In a session: how many network faults its case has.'),
  position: z.number().optional().describe('The position at which the peers differ.'),
  case: z.string().nullable().describe('The case file; null where none was written.'),
  caseData: caseSchema.describe('The case, with its subject named from the working folder.'),
  recording: z.string().optional().describe('The file of a recording that the game does not meet.'),
  unmet: z.string().optional().describe('For a stored case: why it does not meet its `expect`.'),
  search: z
    .object({
      property: z.string().describe('The property whose search met it.'),
      scenario: count.describe('The index of the scenario, from 0.'),
      commandsBefore: count,
      shrinkPlays: count,
      isUnfinished: z.boolean().optional().describe('`lockcheck shrink` may get further.'),
    })
    .optional(),
});

const propertySchema = z.object({
  name: z.string(),
  status: z.enum(['passed', 'failed', 'skipped', 'stopped']),
  reason: z.string().optional().describe('Why it was skipped or stopped.'),
  runs: count,
  ticksCompared: count,
  ticksPlayed,
  endedAtKnownBugs: totalsSchema.shape.endedAtKnownBugs,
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
  recordings: z
    .array(caseResultSchema)
    .optional()
    .describe('The files of `--from` that have hashes or fields to meet, or could not be played.'),
  ...totalsSchema.shape,
  leftOut: z
    .array(z.string())
    .default([])
    .describe('What a default run has, and this one had not.'),
  reach: reachSchema.prefault({}),
  against: z
    .object({
      name: z.string().describe('The revision or folder, as it was given.'),
      versions: z.array(z.string().nullable()).describe("The subject's `version`, then and now."),
      linesRun: z.array(z.string()).describe('The changed lines that compared scenarios ran.'),
      linesNotRun: z.array(z.string()),
      changes: z
        .array(reportedFailureSchema)
        .describe('What would be failures, if the two versions were equal.'),
    })
    .optional(),
  cost: z
    .object({
      allMs: count.describe(
        'Checking scenarios, summed over the workers. It includes the next two.',
      ),
      gameMs: count,
      readingMs: count,
      choosingMs: count.describe('Generating and exploring.'),
      heaviest: z
        .array(z.object({ pattern: z.string(), share: z.number() }))
        .describe('Where a state that is dear to read has its weight.'),
    })
    .optional()
    .describe('For a heavy game: where the time went.'),
});

export const reportSchema = z
  .object({
    format: z.literal([1, 2, REPORT_FORMAT]),
    verdict: z.enum(['pass', 'fail', 'inconclusive']),
    seed: z.int().nullable().describe('Null for a replay.'),
    runs: totalsSchema.shape.runs,
    ticksCompared: count,
    ticksPlayed,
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
