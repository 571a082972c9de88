import ms, { type StringValue } from 'ms';
import * as z from 'zod';
import type { DifferenceName } from '../harness/contract/subject.js';
import { InputError } from '../harness/plumbing/input-error.js';

/** The options of `lockcheck run`, by the same names. */
export interface CheckOptions {
  /** Default: a random one, which the report gives. */
  seed?: number;
  /** Scenarios per property. Default: the subject's `runs`. */
  runs?: number;
  /** Scenarios that the guided search may try; 0 for blind play. Default: it grows with the runs. */
  explore?: number;
  /** Files or folders of recorded matches, to check and to search on from. */
  from?: string | readonly string[];
  /** Write compared scenarios to this folder, for `from` on another machine or a later commit. */
  record?: string;
  /** A git revision, or a folder with another checkout, that the game must play like. */
  against?: string;
  /** Search this long, such as `'90s'` or a number of milliseconds, and go on after failures. */
  time?: string | number;
  /** Check only this property, or these. */
  property?: string | readonly string[];
  defect?: string;
  /** Replaces the subject's list. */
  differences?: readonly DifferenceName[] | 'none';
  /** Another JavaScript runtime for the second peer. */
  engine?: string;
  /** Compare the bits of floats. */
  exact?: boolean;
  /** The limit for one call into the simulation. Default: `'5s'`. */
  timeout?: string | number;
  /** The folder of cases, or false to read and write none. Default: `'corpus'`. */
  corpus?: string | false;
  /** Write the lines that compared scenarios ran to this file, as lcov. */
  coverage?: string;
  /** Renew expected failures that no longer fail or fit. */
  update?: boolean;
  /** Pairs of peers that play at once. Default: one for each core. */
  workers?: number;
  /** Such as `'2/3'`. It needs a seed. */
  shard?: string;
  /** Ends the run early, with the best cases so far. */
  signal?: AbortSignal;
}

export const DEFAULT_CORPUS = 'corpus';
const TIMER_MS_MAX = 2 ** 29;
const WORKERS_MAX = 1024;

const wholeNumber = (least: number, most = Number.MAX_SAFE_INTEGER) => {
  const range = most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `of ${least} or more`;
  const error = `must be a whole number ${range}`;
  const digits = z
    .string()
    .regex(/^-?\d+$/)
    .transform(Number);
  return z.union([z.number(), digits], error).pipe(z.int(error).min(least, error).max(most, error));
};

const durationMs = (most: number) => {
  const error = 'must be a time with its unit, such as 500ms, 90s or 8h';
  const withUnit = z
    .string()
    .regex(/^[\d.]{1,12} ?[a-z]{1,12}$/i)
    .transform((text) => ms(text as StringValue));
  return z.union([z.number(), withUnit], error).pipe(
    z
      .number(error)
      .positive(error)
      .max(most, `must be at most ${ms(most)}`),
  );
};

const shard = z
  .string()
  .regex(/^\d+\/\d+$/, 'must be I/N, such as 2/3')
  .transform((text) => text.split('/').map(Number))
  .refine(([index, count]) => index >= 1 && index <= count, 'must be I/N with I from 1 to N')
  .transform(([index, count]) => ({ index, count }));

const listOf = (value: unknown) =>
  typeof value === 'string' ? value.split(',').map((name) => name.trim()) : value;

const optionsSchema = z.object({
  seed: wholeNumber(Number.MIN_SAFE_INTEGER).optional(),
  seeds: wholeNumber(1).optional(),
  runs: wholeNumber(0).optional(),
  explore: wholeNumber(0).optional(),
  from: z
    .union(
      [z.string().transform((path) => [path]), z.array(z.string())],
      'must name files or folders',
    )
    .default([]),
  record: z.string().min(1, 'must name a folder').optional(),
  against: z.string().min(1, 'must name a revision or a folder').optional(),
  time: durationMs(Number.MAX_SAFE_INTEGER).optional(),
  property: z
    .union([z.string().transform((name) => [name]), z.array(z.string())])
    .refine((names) => names.length > 0, 'must name a property')
    .optional(),
  defect: z.string().optional(),
  differences: z
    .preprocess(
      (value) => (value === 'none' ? [] : listOf(value)),
      z.array(z.string(), 'must be a list of names, or none'),
    )
    .optional(),
  engine: z.string().min(1, 'must name a program').optional(),
  exact: z.boolean().default(false),
  timeout: durationMs(TIMER_MS_MAX).default(5000),
  corpus: z.union([z.string().min(1), z.literal(false)], 'must name a folder').optional(),
  coverage: z.string().min(1, 'must name a file').optional(),
  update: z.boolean().default(false),
  workers: wholeNumber(1, WORKERS_MAX).optional(),
  shard: shard.optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

export type ParsedOptions = z.output<typeof optionsSchema>;

/** Takes a program's options, or a command line's, whose numbers are still text. */
export function parseOptions(options: object): ParsedOptions {
  const { data, error } = optionsSchema.safeParse(options);
  if (error) {
    const [{ path, message }] = error.issues;
    throw new InputError(`--${String(path[0])} ${message}.`);
  }
  const conflict = [
    data.runs !== undefined && data.time !== undefined && '--runs and --time cannot both be given.',
    data.shard &&
      data.seed === undefined &&
      '--shard needs --seed, so that all shards split one run.',
    data.record && (data.shard ?? data.against) && '--record cannot go with --shard or --against.',
    data.update && data.corpus === false && '--update needs a corpus.',
  ].find(Boolean);
  if (conflict) throw new InputError(conflict);
  return data;
}

/** A command line's parser refuses unknown flags, and a program's options need the same. */
export function parseCheckOptions(options: CheckOptions): ParsedOptions {
  const known = Object.keys(optionsSchema.omit({ seeds: true }).shape);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown)
    throw new InputError(`There is no option ${unknown}. There are: ${known.join(', ')}.`);
  return parseOptions(options);
}
