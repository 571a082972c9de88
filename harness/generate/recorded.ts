import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type ArrayNode, parse } from '@humanwhocodes/momoa';
import * as z from 'zod';
import type { MatchScript, TimedCommand } from '../contract/scenario.js';
import { TICKS_MAX } from '../contract/scenario.js';
import { fromTagged } from '../contract/tagged-json.js';
import type { LabelSlots } from '../load/label-slots.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { InputError } from '../plumbing/input-error.js';
import { describeIssue } from '../plumbing/read-json.js';
import { restingInputs } from './generate-scenario.js';
import type { TrialBuilder } from './trial-builder.js';
import type { Batch, NumberedScenario, RunLink, TrialSource } from './trial-source.js';

/** A match from real play. */
export interface Recording {
  match: MatchScript;
  /** Where each command stands, such as `match.jsonl:12`. */
  places: Map<TimedCommand, string>;
}

/** A match goes on after its last command, since what that set off may take a while. */
const TAIL_TICKS = 60;
const RECORDING_FILE = /(^|[/\\])[^./\\][^/\\]*\.(json|jsonl|ndjson)$/i;
const BLANK_OR_COMMENT = /^\s*($|#|\/\/)/;

const startSchema = z.object({
  seed: z.int().min(0).max(0xffffffff).default(1),
  setup: z.unknown().optional(),
  mode: z.string().optional(),
});
const commandSchema = z.object({
  tick: z
    .int()
    .min(0)
    .max(TICKS_MAX - TAIL_TICKS - 1),
  type: z.string(),
  args: z.unknown().optional(),
});

export async function recordingPathsIn(path: string): Promise<string[]> {
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) return [path];
  const names = (await readdir(path, { recursive: true })).filter((name) =>
    RECORDING_FILE.test(name),
  );
  if (names.length === 0) throw new InputError(`${path}: holds no .jsonl, .ndjson or .json file.`);
  return names.sort().map((name) => join(path, name));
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

/** The text of each entry, with its line: the items of a JSON array, or else the lines. */
function entriesOf(path: string, text: string): [line: number, entry: string][] {
  if (!text.trimStart().startsWith('[')) {
    return text
      .split(/\r\n?|\n/)
      .flatMap((entry, index) => (BLANK_OR_COMMENT.test(entry) ? [] : [[index + 1, entry]]));
  }
  try {
    const { elements } = parse(text, { mode: 'jsonc', allowTrailingCommas: true })
      .body as ArrayNode;
    return elements.map(({ loc: { start, end } }) => [
      start.line,
      text.slice(start.offset, end.offset),
    ]);
  } catch (error) {
    const { line = 1, message } = error as Error & { line?: number };
    throw new InputError(`${path}:${line}: is not a JSON array: ${message}`);
  }
}

/** Reads entries of `{ tick, type, args }`, whose first may be `{ seed, setup }`. */
export function parseRecording(
  path: string,
  text: string,
  { subject, labels }: LoadedSubject,
): Recording {
  let start = startSchema.parse({});
  const places = new Map<TimedCommand, string>();
  let latestTick = 0;
  let isFirst = true;
  for (const [line, entry] of entriesOf(path, text)) {
    const place = `${path}:${line}`;
    const read = <Schema extends z.ZodType>(schema: Schema, json: unknown) => {
      const { data, error } = schema.safeParse(json, { reportInput: true });
      if (error) throw new InputError(describeIssue(error).replace(/\.$/, ''));
      return data as z.output<Schema>;
    };
    try {
      const json = JSON.parse(entry);
      if (isFirst && !('tick' in Object(json) || 'type' in Object(json))) {
        start = read(startSchema, json);
        start.setup = fromTagged(start.setup);
      } else {
        const { tick, type, args } = read(commandSchema, json);
        if (tick < latestTick) throw new InputError(`tick ${tick} comes after tick ${latestTick}`);
        latestTick = tick;
        places.set({ tick, type, args: fromTagged(args) }, place);
      }
    } catch (error) {
      const prefix = error instanceof SyntaxError ? 'is not a line of JSON: ' : '';
      throw new InputError(`${place}: ${prefix}${(error as Error).message}.`);
    }
    isFirst = false;
  }
  const commands = [...places.keys()];
  if (commands.length === 0) throw new InputError(`${path}: holds no command.`);
  if (subject.setup && start.setup === undefined) {
    throw new InputError(
      `${path}:1: the subject has a setup, so the first line must be { "seed": …, "setup": … }.`,
    );
  }
  // The first tick is 1 here, and 0 in many games.
  if (commands[0].tick === 0) for (const command of commands) command.tick++;
  withIdsAsLabels(commands, labels);
  const mode = start.mode ?? Object.keys(subject.modes ?? {}).at(0);
  const ticks = commands[commands.length - 1].tick + TAIL_TICKS;
  return { match: { ...start, mode, ticks, inputs: restingInputs(subject), commands }, places };
}

/** Gives each recording, whole, to every property. Their numbers start at 0. */
export class RecordedSource implements TrialSource {
  constructor(
    private readonly builder: TrialBuilder,
    private readonly matches: readonly MatchScript[],
  ) {}

  async *scenarios(batch: Batch, run: RunLink): AsyncIterable<NumberedScenario> {
    for (let number = batch.firstScenario; number < batch.endScenario; number++) {
      if (!(await run.wants(number))) return;
      const match = this.matches[number];
      const scenario = this.builder.scenarioAt(batch, run, number, { match, earlier: [match] });
      // Its moves were found legal with no delays, and a late message could make them illegal.
      if (this.builder.loaded.subject.legalCommands) scenario.delays = [];
      yield { scenario, number };
    }
  }
}
