import { isAbsolute, relative, resolve, sep } from 'node:path';
import * as z from 'zod';
import { TICKS_MAX } from '../contract/scenario.js';
import { NETWORK_FAULTS, PEERS_MAX } from '../contract/session.js';
import { settingsSchema } from '../differences/table.js';
import { failureSchema } from '../play/failure.js';

export const CASE_FORMAT = 3;

const ticks = z.int().min(0).max(TICKS_MAX);
const value = z.unknown().describe('JSON, with tags such as { "$bigint": "1" } for the rest.');
const peer = z
  .int()
  .min(0)
  .max(PEERS_MAX - 1);
const commands = z.array(
  z.strictObject({
    tick: ticks.min(1),
    peer: peer.optional().describe('In a session, the one peer that gets it.'),
    type: z.string(),
    args: value.optional(),
    fault: z.enum(['missed', 'doubled']).optional().describe('What the faulty peer does with it.'),
  }),
);
const networkFault = z.strictObject({
  tick: ticks.min(1),
  type: z.enum(NETWORK_FAULTS),
  peer,
  to: peer.optional(),
  ticks: ticks.min(1).optional(),
  by: ticks.optional(),
  every: ticks.min(1).optional(),
});
const match = {
  mode: z.string().optional(),
  seed: z.int().min(0).max(0xffffffff),
  stream: z.int().min(0).max(0xffff).optional().describe('Gives the match its own randomness.'),
  setup: value.optional(),
  ticks,
  peers: z.int().min(2).max(PEERS_MAX).optional().describe('Given if the match is a session.'),
  inputs: z
    .record(z.string(), value)
    .optional()
    .describe('What each input holds at the start. A command of its name changes it.'),
  commands,
  localCommands: commands.optional().describe('Commands that only the second peer gets.'),
};

/** Unknown keys are refused: a misspelt one would otherwise change what the case tests. */
export const caseSchema = z
  .strictObject({
    $schema: z.string().optional(),
    format: z.literal([1, 2, CASE_FORMAT]),
    subject: z.string().min(1).describe('A built-in subject, or a module relative to this file.'),
    property: z.string(),
    against: z
      .string()
      .optional()
      .describe("The first peer's version: a commit, or a folder relative to this file."),
    expect: z.enum(['pass', 'fail']),
    note: z.string().optional().describe('For people; lockcheck keeps it and does not read it.'),
    failure: failureSchema
      .pick({ kind: true, tick: true, path: true, pattern: true, patterns: true, system: true })
      .partial({ pattern: true })
      .optional()
      .describe('What was seen when the case was found.'),
    defect: z.string().optional(),
    exact: z.boolean().optional().describe('Floats are compared by their bits.'),
    passedOver: z
      .array(z.string())
      .optional()
      .describe('The fields of known bugs, and `hash()`, which this case does not compare.'),
    requires: z
      .strictObject({
        engine: z
          .string()
          .regex(/^[\w.-]+$/, 'expected a name on the PATH, such as bun or node24')
          .optional(),
        programs: z.array(z.string()).optional().describe('They are looked up on the PATH.'),
      })
      .optional(),
    differences: z.array(z.string()).describe('Those that the second peer has.'),
    environment: settingsSchema(z).optional().describe('The settings of those differences.'),
    ...match,
    localPlayers: z
      .tuple([z.int().min(0), z.int().min(0)])
      .optional()
      .describe('Under `local-player`, who the peers are. Default: 0 and 1.'),
    faults: commands.optional().describe("The subject's own faults, which one peer gets."),
    frames: z
      .array(z.array(z.number().min(0)))
      .optional()
      .describe("The second peer's frame times after each tick, in seconds. The list repeats."),
    delays: z
      .array(ticks)
      .optional()
      .describe('Extra ticks in transit for what is sent on each tick. The list repeats.'),
    network: z.array(networkFault).optional().describe("A session's network faults."),
    history: z
      .array(z.strictObject(match))
      .optional()
      .describe('Earlier matches on the second peer.'),
    plan: value.optional().describe("The property's own choices."),
  })
  .meta({ title: 'A lockcheck case' });

/** A case as it is in its file. */
export type CaseData = z.infer<typeof caseSchema>;

/** A module is named by its path. A bare word is a built-in subject. */
const isModule = (reference: string) => /[./\\]/.test(reference);

/** How a file in `folder` names a subject, given its built-in name or its absolute path. */
export function subjectSeenFrom(folder: string, source: string): string {
  if (!isAbsolute(source)) return source;
  const path = relative(folder, source).split(sep).join('/');
  return path.startsWith('../') || isAbsolute(path) ? path : `./${path}`;
}

/** The reverse of `subjectSeenFrom`. */
export function sourceOf(folder: string, reference: string): string {
  return isModule(reference) ? resolve(folder, reference) : reference;
}
