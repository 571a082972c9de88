import { basename, join } from 'node:path';
import { type ArrayNode, parse } from '@humanwhocodes/momoa';
import { glob } from 'tinyglobby';
import * as z from 'zod';
import { byTick, type MatchScript, TICKS_MAX, type TimedCommand } from '../contract/scenario.js';
import type { Subject } from '../contract/subject.js';
import { asStored, fromTagged } from '../contract/tagged-json.js';
import { caseSchema } from '../corpus/case-schema.js';
import { subjectFolder } from '../corpus/save-case.js';
import { restingInputs } from '../generate/generate-scenario.js';
import type { LabelSlots } from '../load/label-slots.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { isFolder } from '../plumbing/files.js';
import { InputError } from '../plumbing/input-error.js';
import { describeIssue } from '../plumbing/read-json.js';
import { decodeSums } from './field-sums.js';

/** What the game is to show after a tick. */
interface Checkpoint {
  tick: number;
  hash: number | bigint | string | undefined;
  /** For each of the origin's fields, from this tick on. */
  sums: readonly number[];
}

/** A match from real play, or from `--record`. */
export interface Recording {
  path: string;
  match: MatchScript;
  /** Where each command stands, such as `match.jsonl:12`. */
  places: Map<TimedCommand, string>;
  checkpoints: Checkpoint[];
  /** What has been added to the file's ticks. */
  shift: number;
  /** What `--record` has said of it. */
  origin?: z.infer<typeof originSchema>;
}

export const RECORDING_FORMAT = 1;
/** A match goes on after its last command, since what that set off may take a while. */
const TAIL_TICKS = 60;
const RECORDING_FILE = /\.(json|jsonl|ndjson)$/i;
const RECORDED_FILE = /-(\d+)\.lockcheck\.jsonl$/;
const BLANK_OR_COMMENT = /^\s*($|#|\/\/)/;
const LONG_HASH = /"hash"\s*:\s*(-?\d{16,})\s*[,}]/;
const TAGGED_KEYS = ['setup', 'inputs', 'args', 'hash'];

const ofMatch = caseSchema.shape;
const startSchema = z.object({
  seed: ofMatch.seed.default(1),
  setup: ofMatch.setup,
  mode: ofMatch.mode,
});
const originSchema = z.object({
  lockcheck: z.literal(RECORDING_FORMAT, 'is a format that needs a newer lockcheck'),
  subject: z.string(),
  /** Equal for the same sources. */
  code: z.string(),
  exact: z.boolean().default(false),
  ticks: ofMatch.ticks,
  peers: ofMatch.peers,
  inputs: ofMatch.inputs,
  fields: z.array(z.string()),
});
const lineSchema = z.object({
  tick: z
    .int()
    .min(0)
    .max(TICKS_MAX - TAIL_TICKS - 1),
  hash: z.union([z.number(), z.bigint(), z.string().min(1)], 'must be a number or text').nullish(),
  sums: z
    .string()
    .regex(/^(\.|[\w-]{3})*$/, 'is damaged')
    .optional(),
});
const commandSchema = z.object({ type: z.string(), args: z.unknown().optional() });

export const recordedName = ({ name }: Subject, number: number) =>
  `${basename(subjectFolder('', name))}-${`${number}`.padStart(2, '0')}.lockcheck.jsonl`;

export const isRecordedFor = (subject: Subject, path: string) =>
  basename(path) === recordedName(subject, Number(RECORDED_FILE.exec(path)?.[1]));

/** Hidden files are an editor's or a file system's. With a reader of its own, any other name will do. */
export async function recordingPathsIn(path: string, subject: Subject) {
  if (!isFolder(path)) return [path];
  const all = await glob('**', { cwd: path });
  const { readRecording } = subject;
  // One folder may hold what was recorded of several subjects.
  const hasOwn = all.some((name) => isRecordedFor(subject, name));
  const names = all.filter((name) =>
    hasOwn && RECORDED_FILE.test(name)
      ? isRecordedFor(subject, name)
      : readRecording || RECORDING_FILE.test(name),
  );
  if (names.length > 0) return names.sort().map((name) => join(path, name));
  throw new InputError(
    `${path}: holds no ${readRecording ? '' : '.jsonl, .ndjson or .json '}file.`,
  );
}

/** A game's own ids stand where its commands have labels, so each id becomes one. */
function withIdsAsLabels(commands: TimedCommand[], slots: LabelSlots): void {
  const labels = new Map<string, string>();
  for (const command of commands) {
    command.args = slots.replace('commands', command, ({ label: id, kind, role, slotKind }) => {
      if (kind === undefined && role !== 'ref' && !labels.has(id))
        labels.set(id, `${slotKind}#${id}`);
      return labels.get(id) ?? id;
    });
  }
}

/** A line's number, and what gives its content. */
type Entry = [line: number, read: () => unknown];

function parseEntry(text: string): unknown {
  const entry = JSON.parse(text);
  // A double cannot hold a hash of 64 bits.
  if (Math.abs(entry?.hash) > Number.MAX_SAFE_INTEGER)
    entry.hash = LONG_HASH.exec(text)?.[1] ?? entry.hash;
  for (const key of TAGGED_KEYS)
    if (entry?.[key] !== undefined) entry[key] = fromTagged(entry[key]);
  return entry;
}

/** The items of a JSON array, or else the lines. */
export function entriesOfText(path: string, text: string): Entry[] {
  if (!text.trimStart().startsWith('[')) {
    return text
      .split(/\r\n?|\n/)
      .flatMap((entry, index): Entry[] =>
        BLANK_OR_COMMENT.test(entry) ? [] : [[index + 1, () => parseEntry(entry)]],
      );
  }
  try {
    const { elements } = parse(text, { mode: 'jsonc', allowTrailingCommas: true })
      .body as ArrayNode;
    return elements.map(({ loc: { start, end } }) => [
      start.line,
      () => parseEntry(text.slice(start.offset, end.offset)),
    ]);
  } catch (error) {
    const { line = 1, message } = error as Error & { line?: number };
    throw new InputError(`${path}:${line}: is not a JSON array: ${message}`);
  }
}

/** The lines that the subject's own `readRecording` makes of a file. */
export async function entriesByReader(path: string, bytes: Uint8Array, subject: Subject) {
  try {
    const lines = await subject.readRecording?.(bytes, basename(path));
    if (typeof lines === 'string') return entriesOfText(path, lines);
    if (typeof lines?.[Symbol.iterator] !== 'function')
      throw new Error('it must give a list of lines');
    return Array.from(
      lines,
      (line, index): Entry => [
        index + 1,
        () => (typeof line === 'string' ? parseEntry(line) : asStored(line)),
      ],
    );
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    throw new InputError(`${path}: readRecording() failed: ${cause}`);
  }
}

function checked<Schema extends z.ZodType>(schema: Schema, json: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(json, { reportInput: true });
  if (error) throw new InputError(describeIssue(error).replace(/\.$/, ''));
  return data;
}

/** Reads entries of `{ tick, type, args, hash }`, whose first may be `{ seed, setup }`. */
export function parseRecording(
  path: string,
  entries: Entry[],
  { subject, labels }: LoadedSubject,
): Recording {
  let start = startSchema.parse({});
  let origin: Recording['origin'];
  const places = new Map<TimedCommand, string>();
  const checkpoints: Checkpoint[] = [];
  let latestTick = 0;
  let sums: number[] = [];
  for (const [index, [line, read]] of entries.entries()) {
    try {
      const json = Object(read());
      if (index === 0 && !('tick' in json || 'type' in json)) {
        if (json.lockcheck !== undefined) origin = checked(originSchema, json);
        start = checked(startSchema, json);
        continue;
      }
      const { tick, hash, ...rest } = checked(
        lineSchema,
        origin ? json : { ...json, sums: undefined },
      );
      if (rest.sums !== undefined) sums = decodeSums(rest.sums, sums);
      const isCheckpoint = hash != null || rest.sums !== undefined;
      if (isCheckpoint) checkpoints.push({ tick, hash: hash ?? undefined, sums });
      if (isCheckpoint && json.type === undefined) continue;
      const { type, args } = checked(commandSchema, json);
      if (tick < latestTick) throw new InputError(`tick ${tick} comes after tick ${latestTick}`);
      latestTick = tick;
      const from = origin?.peers && { peer: checked(z.int().min(0).lt(origin.peers), json.peer) };
      places.set({ tick, type, args, ...from }, `${path}:${line}`);
    } catch (error) {
      const prefix = error instanceof SyntaxError ? 'is not a line of JSON: ' : '';
      throw new InputError(`${path}:${line}: ${prefix}${(error as Error).message}.`);
    }
  }
  const commands = [...places.keys()];
  if (commands.length + checkpoints.length === 0)
    throw new InputError(`${path}: holds no command.`);
  if (subject.setup && start.setup === undefined) {
    throw new InputError(
      `${path}:1: the subject has a setup, so the first line must be { "seed": …, "setup": … }.`,
    );
  }
  // The first tick is 1 here, and 0 in many games.
  const shift = commands.at(0)?.tick === 0 ? 1 : 0;
  for (const timed of [...commands, ...checkpoints]) timed.tick += shift;
  checkpoints.sort(byTick);
  withIdsAsLabels(commands, labels);
  const mode = start.mode ?? Object.keys(subject.modes ?? {}).at(0);
  const ends = [(commands.at(-1)?.tick ?? 0) + TAIL_TICKS, checkpoints.at(-1)?.tick ?? 0];
  const ticks = origin?.ticks ?? Math.max(...ends);
  const inputs = subject.inputs && { ...restingInputs(subject), ...origin?.inputs };
  const match = { ...start, mode, ticks, peers: origin?.peers, inputs, commands };
  return { path, match, places, checkpoints, shift, origin };
}
