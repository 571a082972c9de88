import leven from 'leven';
import * as z from 'zod';
import { DIFFERENCES } from '../contract/differences.js';
import { TICKS_MAX } from '../contract/scenario.js';
import { isNetworkFault, NETWORK_FAULTS, PEERS_MAX } from '../contract/session.js';
import type { Subject } from '../contract/subject.js';
import { knownDifferencesOf } from '../contract/subject.js';
import { InputError } from '../plumbing/input-error.js';
import { describeIssue } from '../plumbing/read-json.js';

// By shape, since the subject may bring its own copy of fast-check.
const isArbitrary = (value: unknown) => typeof Object(value).generate === 'function';
const isFunction = (value: unknown) => typeof value === 'function';

const arbitrary = z.custom(isArbitrary, 'must be a fast-check arbitrary');
const method = z.custom(isFunction, 'must be a function');
const table = z.record(z.string(), arbitrary);
const count = z.int().positive();
const differences = z.array(z.string());
const texts = z.record(z.string(), z.string());

const peerCount = z.int().min(2).max(PEERS_MAX);
const session = z.strictObject({
  peers: z
    .tuple([peerCount, peerCount], 'must be the fewest and the most, such as [2, 4]')
    .refine(([fewest, most]) => fewest <= most, 'must have the fewest first')
    .optional(),
  server: z.boolean().optional(),
  serverCommands: z.array(z.string()).optional(),
  network: z.array(z.enum(NETWORK_FAULTS)).optional(),
  snapshots: z.boolean().optional(),
  outageTicks: count.max(TICKS_MAX).optional(),
  settleTicks: count.max(TICKS_MAX).optional(),
});

const subjectSchema = z.looseObject({
  name: z.string().min(1),
  version: z.union([z.string(), z.number()], 'must be text or a number').optional(),
  readRecording: method.optional(),
  commands: table.optional(),
  create: method,
  inputs: table.optional(),
  legalCommands: method.optional(),
  isOver: method.optional(),
  session: session.optional(),
  players: z.int().min(2).optional(),
  explore: z.int().min(0).optional(),
  ownDifferences: texts.optional(),
  setup: arbitrary.optional(),
  localCommands: table.optional(),
  faults: table.optional(),
  labels: z.record(z.string(), z.array(z.string())).optional(),
  ticks: count.max(TICKS_MAX).optional(),
  checkpointTicks: count.max(TICKS_MAX).optional(),
  runs: count.optional(),
  differences: z
    .union(
      [differences, z.object({ except: differences })],
      `must be a list, or { except: a list }, of these: ${DIFFERENCES.join(', ')}`,
    )
    .optional(),
  ignore: texts.optional(),
  unhashed: texts.optional(),
  modes: z.record(z.string(), z.object({ unhashed: texts.optional() })).optional(),
  probes: z.array(z.string()).optional(),
  defects: texts.optional(),
  requires: z.array(z.string()).optional(),
  properties: z
    .array(
      z.looseObject({
        name: z.string().min(1),
        plan: z.custom(
          (plan) => isArbitrary(plan) || isFunction(plan),
          'must be an arbitrary, or a function from the scenario to one',
        ),
        check: method,
      }),
    )
    .optional(),
});

const HOOKS = ['legalCommands', 'isOver', 'readRecording'];

/** A subject may hold helpers of its own, but a misspelt member would silently check less. */
function misspellingIn(subject: object): string | undefined {
  const members = Object.keys(subjectSchema.shape);
  const absent = members.filter((member) => !(member in subject));
  for (const [key, value] of Object.entries(subject)) {
    // Singulars such as `player` and `input` are ordinary names for a game's own data.
    if (
      members.includes(key) ||
      ['player', 'input', 'layers', 'versions', 'sessions'].includes(key)
    )
      continue;
    const meant = absent.find(
      // A function is a helper, unless it is nearly one of the hooks.
      (member) =>
        (!isFunction(value) || HOOKS.includes(member)) &&
        leven(key.toLowerCase(), member.toLowerCase()) <= (member.length > 7 ? 2 : 1),
    );
    if (meant) return `${key} is not a member. Did you mean ${meant}?`;
  }
  return undefined;
}

function conflictInSession({ session, commands = {}, ownDifferences = {} }: Subject) {
  if (!session) return undefined;
  const { server, serverCommands = [] } = session;
  const unknown = serverCommands.find((type) => !Object.hasOwn(commands, type));
  if (unknown !== undefined) return `session.serverCommands: ${unknown} is not among the commands.`;
  if (serverCommands.length > 0 && !server) return 'session.serverCommands needs server: true.';
  const taken = Object.keys(ownDifferences).find(isNetworkFault);
  return taken && `ownDifferences: ${taken} is a network fault. Choose another name.`;
}

/** What is wrong between members that are each right by themselves. */
function conflictIn(subject: Subject): string | undefined {
  const { commands, inputs = {}, differences = [], ownDifferences = {} } = subject;
  const known = knownDifferencesOf(subject);
  const listed = 'except' in differences ? differences.except : differences;
  const unknown = listed.find((name) => !known.includes(name));
  const taken = DIFFERENCES.find((name) => Object.hasOwn(ownDifferences, name));
  const unspeakable = Object.keys(ownDifferences).find((name) => /^$|^none$|,|^\s|\s$/.test(name));
  const twice = Object.keys(inputs).find((name) => Object.hasOwn(commands ?? {}, name));
  if (!(commands ?? subject.legalCommands ?? subject.inputs)) return 'commands is missing.';
  if (unknown !== undefined)
    return `differences: has no ${unknown}; there are ${known.join(', ')}.`;
  if (taken) return `ownDifferences: ${taken} is a built-in difference. Choose another name.`;
  if (unspeakable !== undefined)
    return `ownDifferences: "${unspeakable}" cannot be given to --differences.`;
  return twice ? `${twice} is both a command and an input.` : conflictInSession(subject);
}

/** @param shownPath The module's path, for the message. */
export function checkSubject(exported: unknown, shownPath: string): Subject {
  if (typeof exported !== 'object' || exported === null) {
    throw new InputError(
      `${shownPath} is not a subject: it needs \`export default defineSubject({ ... })\`.`,
    );
  }
  const { error } = subjectSchema.safeParse(exported, { reportInput: true });
  const problem =
    misspellingIn(exported) ?? (error ? describeIssue(error) : conflictIn(exported as Subject));
  if (problem) throw new InputError(`${shownPath} is not a valid subject: ${problem}`);
  return 'commands' in exported && exported.commands
    ? (exported as Subject)
    : Object.create(exported, { commands: { value: {} } });
}
