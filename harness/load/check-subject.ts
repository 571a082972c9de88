import leven from 'leven';
import * as z from 'zod';
import { DIFFERENCES } from '../contract/differences.js';
import { TICKS_MAX } from '../contract/scenario.js';
import type { Subject } from '../contract/subject.js';
import { InputError } from '../plumbing/input-error.js';
import { describeIssue } from '../plumbing/read-json.js';

// By shape, since the subject may bring its own copy of fast-check.
const isArbitrary = (value: unknown) => typeof Object(value).generate === 'function';
const isFunction = (value: unknown) => typeof value === 'function';

const arbitrary = z.custom(isArbitrary, 'must be a fast-check arbitrary');
const method = z.custom(isFunction, 'must be a function');
const table = z.record(z.string(), arbitrary);
const count = z.int().positive();
const differences = z.array(z.enum(DIFFERENCES));
const texts = z.record(z.string(), z.string());

const subjectSchema = z.looseObject({
  name: z.string().min(1),
  commands: table,
  create: method,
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

/** A subject may hold helpers of its own, but a misspelt member would silently check less. */
function misspellingIn(subject: object): string | undefined {
  const members = Object.keys(subjectSchema.shape);
  const absent = members.filter((member) => !(member in subject));
  for (const [key, value] of Object.entries(subject)) {
    if (members.includes(key) || isFunction(value)) continue;
    const meant = absent.find(
      (member) => leven(key.toLowerCase(), member.toLowerCase()) <= (member.length > 7 ? 2 : 1),
    );
    if (meant) return `${key} is not a member. Did you mean ${meant}?`;
  }
  return undefined;
}

/** @param shownPath The module's path, for the message. */
export function checkSubject(exported: unknown, shownPath: string): Subject {
  if (typeof exported !== 'object' || exported === null) {
    throw new InputError(
      `${shownPath} is not a subject: it needs \`export default defineSubject({ ... })\`.`,
    );
  }
  const { error } = subjectSchema.safeParse(exported, { reportInput: true });
  const problem = misspellingIn(exported) ?? (error && describeIssue(error));
  if (problem) throw new InputError(`${shownPath} is not a valid subject: ${problem}`);
  return exported as Subject;
}
