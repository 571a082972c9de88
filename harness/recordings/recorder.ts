// Writes some of a run's scenarios as recordings, with the sums of their fields on every tick.
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { byTick, type MatchScript, matchOf, type Trial } from '../contract/scenario.js';
import { storedCommands, tagged } from '../corpus/case-trial.js';
import { unlessInterrupted } from '../drivers/interrupt.js';
import type { TrialSettings, TrialSource } from '../generate/trial-source.js';
import { codeOf } from '../load/digest-sources.js';
import { type Executor, type PlayableSubject, withExecutor } from '../play/executor.js';
import { withLegalMoves } from '../play/referee.js';
import { writeText } from '../plumbing/files.js';
import { counted } from '../plumbing/text.js';
import { encodeSums, type FieldSums } from './field-sums.js';
import { FIRST_PLAYER, sumsAt, trialOfMatch } from './follow-recording.js';
import { isRecordedFor, RECORDING_FORMAT, recordedName } from './parse-recording.js';

/** What a repository takes without complaint, and what is checked in about a minute. */
const BUDGET = { files: 40, bytes: 1_000_000, values: 2e7 };
/** A soak has more scenarios than can be kept to choose from. */
const CANDIDATES_MAX = 2000;

/** Undefined for a match in which the game fails. */
async function recordingOf(executor: Executor, trial: Trial, exact: boolean) {
  const { seed, setup, mode, ticks, peers, inputs, commands } = trial.scenario;
  const states: FieldSums[] = [];
  let values = 0;
  const { failure } = await executor.lead(trial, { isolation: 'instance' }, async (match) => {
    states.length = 0;
    for (let tick = 0; tick <= ticks; tick++) {
      const read = await sumsAt(match, peers ? FIRST_PLAYER : 0, tick, exact);
      states.push(read.sums);
      values += read.values;
    }
  });
  if (failure) return undefined;
  const fields = [...new Set(states.flatMap((sums) => [...sums.keys()]))];
  const rows = states.map((sums) => fields.map((field) => sums.get(field) ?? 0));
  const checkpoints = rows
    .map((row, tick) => ({ tick, sums: encodeSums(row, rows[tick - 1] ?? []) }))
    .filter(({ sums }) => sums !== '');
  const { loaded } = executor;
  const origin = {
    lockcheck: RECORDING_FORMAT,
    subject: loaded.subject.name,
    code: codeOf(loaded.bundlePath),
  };
  const start = { seed, setup: tagged(setup), mode, ticks, peers, inputs: tagged(inputs) };
  const lines = [
    { ...origin, exact: exact || undefined, ...start, fields },
    ...[...storedCommands(commands), ...checkpoints].sort(byTick),
  ];
  return { text: lines.map((line) => `${JSON.stringify(line)}\n`).join(''), values };
}

export class Recorder {
  /** By the number of the scenario. Each has the branches that no chosen one has taken. */
  private readonly candidates: { match: MatchScript; novel: Set<number> }[] = [];

  constructor(private readonly folder: string) {}

  /** The same source, whose scenarios are noted once they have been compared. */
  watching(source: TrialSource): TrialSource {
    const { candidates } = this;
    return {
      async *scenarios(batch, run) {
        for await (const numbered of source.scenarios(batch, run)) {
          yield numbered;
          const novel = new Set(run.firstOutcome?.branches);
          if (numbered.number < CANDIDATES_MAX)
            candidates[numbered.number] = { match: matchOf(numbered.scenario), novel };
        }
      },
    };
  }

  /** Replaces the subject's recordings in the folder. Gives the reason if there are none to write. */
  async write(
    loaded: PlayableSubject,
    settings: TrialSettings & { progress: { note(text: string): void } },
  ): Promise<string[]> {
    const write = (executor: Executor) => this.writeWith(executor, settings);
    const count = await unlessInterrupted(withExecutor(loaded, settings.timeoutMs, write));
    if (!count) return [`no scenario could be recorded in ${this.folder}.`];
    settings.progress.note(
      `${loaded.subject.name}: wrote ${counted(count, 'recording')} to ${this.folder}`,
    );
    return [];
  }

  private async writeWith(executor: Executor, settings: TrialSettings): Promise<number> {
    const { folder } = this;
    const { subject } = executor.loaded;
    const written: string[] = [];
    const spent = { bytes: 0, values: 0 };
    for (const match of this.inOrderOfWorth()) {
      if (spent.bytes > BUDGET.bytes || spent.values > BUDGET.values) break;
      // It was played with late messages, and is recorded with none.
      const { trial } = await withLegalMoves(
        executor,
        trialOfMatch(executor.loaded, match, settings),
      );
      const recording = await recordingOf(executor, trial, settings.exact);
      if (!recording) continue;
      written.push(recordedName(subject, written.length + 1));
      await writeText(join(folder, written[written.length - 1]), recording.text);
      spent.bytes += recording.text.length;
      spent.values += recording.values;
    }
    for (const name of written.length > 0 ? await readdir(folder) : []) {
      if (isRecordedFor(subject, name) && !written.includes(name)) await rm(join(folder, name));
    }
    return written.length;
  }

  /** Each next one adds the most code for its size to those before it. After that, the busiest come first. */
  private inOrderOfWorth(): MatchScript[] {
    const rest = this.candidates
      .filter(Boolean)
      .sort((a, b) => b.match.commands.length - a.match.commands.length);
    const worth = ({ novel, match }: (typeof rest)[0]) =>
      novel.size / (1 + match.ticks + match.commands.length);
    const ordered: MatchScript[] = [];
    while (rest.length > 0 && ordered.length < BUDGET.files) {
      const best = rest.reduce((one, other) => (worth(other) > worth(one) ? other : one));
      ordered.push(best.match);
      rest.splice(rest.indexOf(best), 1);
      for (const { novel } of rest) for (const branch of best.novel) novel.delete(branch);
    }
    return ordered;
  }
}
