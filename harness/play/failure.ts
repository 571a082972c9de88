import * as z from 'zod';
import type { Trial } from '../contract/scenario.js';
import type { PeerError } from '../drivers/peer-connection.js';
import type { PeerObservation } from '../runtime/protocol.js';

const sideSchema = z.object({
  side: z.string().describe('Whose value this is, such as "peer 0" or "peer 1, restored".'),
  text: z.string(),
  bits: z.string().optional().describe('For a float: its bits in hexadecimal.'),
});

const placeSchema = z.object({ file: z.string(), line: z.int(), column: z.int() });

/** The part of a failure that a report holds. */
export const failureSchema = z.object({
  property: z.string(),
  kind: z.enum([
    'desync',
    'hash-only',
    'blind-spot',
    'no-convergence',
    'stuck',
    'crash',
    'hang',
    'flaky',
  ]),
  tick: z.int(),
  path: z.string().nullable().describe('Where state differs; null if there is no such place.'),
  pattern: z.string().nullable().describe('The path, with * for each index, id and label.'),
  patterns: z
    .array(z.string())
    .optional()
    .describe('The pattern of every path that differs on that tick.'),
  system: z.string().describe('The mark, or the call, after which it showed.'),
  message: z.string().optional().describe('What was thrown, or what the other keys cannot say.'),
  values: z.array(sideSchema).describe('Both values at the path; both hashes for hash-only.'),
  otherPaths: z.array(z.string()).describe('Some further paths that differ on that tick.'),
  hashNoticedTick: z
    .int()
    .nullable()
    .optional()
    .describe("When the subject's own hash first differed; null if it never did."),
  callSites: z.array(
    placeSchema.extend({
      difference: z.string(),
      builtIn: z.string(),
      remedy: z
        .string()
        .optional()
        .describe('One that fits this use better than that of its difference.'),
    }),
  ),
  variables: z
    .array(z.object({ name: z.string(), file: z.string(), line: z.int() }))
    .optional()
    .describe('For `history`: those that carry state from an earlier match.'),
  thrownAt: placeSchema.optional(),
  native: z
    .boolean()
    .optional()
    .describe('It is in a native program. A line or column is then 0 if unknown.'),
  events: z
    .array(
      z.object({
        tick: z.int(),
        peer: z.int(),
        action: z.string(),
        kind: z
          .enum(['command', 'fault', 'detection', 'repair'])
          .optional()
          .describe(
            "For what happened during play and is not among the case's commands. Absent for a call.",
          ),
      }),
    )
    .describe(
      'What happened during play, then snapshots, restores and repairs in the order in which they were done.',
    ),
  changed: z
    .array(z.string())
    .optional()
    .describe(
      'Between two versions: the changed lines that ran on that tick, and changed data files.',
    ),
  differences: z.array(z.string()).describe('Those that the failure needs.'),
  unexplained: z
    .boolean()
    .optional()
    .describe('Its cause was not established, so an empty `differences` says nothing.'),
  engine: z
    .object({
      first: z.string().describe('The engine of the first peer.'),
      needed: z.string().describe('The engine of the second.'),
      calls: z
        .array(placeSchema.extend({ call: z.string(), results: z.array(z.string()) }))
        .describe("The calls of built-ins that cause the failure, with each engine's result."),
    })
    .optional()
    .describe('Set if the failure shows only with the second peer on another engine.'),
});

export type FailureFacts = z.infer<typeof failureSchema>;
export type Kind = FailureFacts['kind'];
export type ObservationPair = readonly [PeerObservation, PeerObservation];
/** Each peer's observations in one trial, by serial. */
export type Logs = readonly PeerObservation[][];

/** A trial that failed. The executor makes it with what one play shows, and diagnosis fills it in. */
export interface Failure extends FailureFacts {
  trial: Trial;
  logs: Logs;
  /** The observations that should agree. */
  between?: ObservationPair;
  /** Both peers' states where they were last seen to differ, under `keepsStates`. */
  states?: unknown[];
  /** It has been played again and again, and follows no cause. Nothing more can be learnt of it. */
  hasNoCause?: boolean;
  /** For a crash or a hang. */
  peerError?: PeerError['details'];
}

/** A failure of which little is known yet. */
export function failureOf(trial: Trial, facts: Partial<Failure> & Pick<Failure, 'kind'>): Failure {
  return {
    trial,
    logs: [],
    property: trial.property,
    tick: 0,
    path: null,
    pattern: null,
    system: 'step',
    values: [],
    otherPaths: [],
    callSites: [],
    events: [],
    differences: [],
    unexplained: true,
    ...facts,
  };
}

/** Whether it is a crash or a hang, which is known by its call and not by a field. */
export const isInCall = ({ kind }: Pick<Failure, 'kind'>) => kind === 'crash' || kind === 'hang';

/** Whether a failure has the kind and the field or throw of another, whatever its cause. */
export function looksLike(failure: Failure, other: FailureFacts): boolean {
  if (failure.kind !== other.kind) return false;
  if (isInCall(failure)) return placeOf(failure) === placeOf(other);
  const { patterns = [] } = failure;
  return other.pattern === null ? patterns.length === 0 : patterns.includes(other.pattern);
}

/** A line that throws is one bug whichever command led to it. */
const placeOf = ({ system, thrownAt }: FailureFacts) => JSON.stringify(thrownAt ?? system);

/** Equal for diagnosed failures that are one bug. */
export function bugKey(failure: FailureFacts): string {
  const { property, kind, pattern, differences, callSites } = failure;
  const place = isInCall(failure) || failure.thrownAt ? placeOf(failure) : pattern;
  const site = callSites.slice(0, 1).map(({ file, line, column }) => [file, line, column]);
  return JSON.stringify([property, kind, place, differences, site]);
}
