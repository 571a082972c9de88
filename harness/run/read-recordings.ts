import { readFile } from 'node:fs/promises';
import { type MatchScript, matchOf } from '../contract/scenario.js';
import type { Misfit } from '../corpus/open-case.js';
import { illegalReason, misfitOfMatch } from '../corpus/open-case.js';
import { readCase } from '../corpus/read-cases.js';
import { unlessInterrupted } from '../drivers/interrupt.js';
import type { Isolation } from '../drivers/peer-pool.js';
import type { LoadedSubject } from '../load/load-subject.js';
import type { Executor, PlayableSubject } from '../play/executor.js';
import { inWorkers } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { withLegalMoves } from '../play/referee.js';
import { readText } from '../plumbing/files.js';
import { InputError } from '../plumbing/input-error.js';
import { explainMiss, failureOfMiss } from '../recordings/explain-miss.js';
import { type Followed, followRecording, trialOfMatch } from '../recordings/follow-recording.js';
import {
  entriesByReader,
  entriesOfText,
  parseRecording,
  type Recording,
  recordingPathsIn,
} from '../recordings/parse-recording.js';
import { reported } from './keep-failure.js';
import type { CaseResult, ReportedFailure } from './report-schema.js';
import type { RunSettings } from './settings.js';

/** One change can break a thousand replays. The rest get a line each. */
const EXPLAINED_MAX = 3;
/** What a report gives as the property of a recording's failure. */
const RECORDINGS = 'as-recorded';
const OWN_FORMAT = /^\s*\{\s*"lockcheck"\s*:/;

const isCase = (text: string) =>
  ['format', 'property', 'expect'].every((key) => new RegExp(`"${key}"\\s*:`).test(text));

/** lockcheck knows its own files. Any other is for the subject's reader, or is taken for lines. */
async function readRecording(path: string, loaded: LoadedSubject): Promise<Recording> {
  const { subject } = loaded;
  const bytes = subject.readRecording && (await readFile(path).catch(() => undefined));
  const text = bytes ? new TextDecoder().decode(bytes) : await readText(path);
  if (OWN_FORMAT.test(text) || !isCase(text)) {
    const entries =
      bytes && !OWN_FORMAT.test(text)
        ? await entriesByReader(path, new Uint8Array(bytes), subject)
        : entriesOfText(path, text);
    return parseRecording(path, entries, loaded);
  }
  const match = matchOf((await readCase(path)).trial.scenario);
  const places = new Map(match.commands.map((command) => [command, path]));
  return { path, match, places, checkpoints: [], shift: 0 };
}

async function follow(
  executor: Executor,
  recording: Recording,
  settings: RunSettings,
  isolation: Isolation,
) {
  const { loaded } = executor;
  const trial = trialOfMatch(loaded, recording.match, settings);
  let followed: Followed = { uncompared: [] };
  const options = { isolation, skim: {} };
  const { failure } = await executor.lead(trial, options, async (match) => {
    if (!recording.origin && !match.players[0].methods.includes('hash')) {
      throw new InputError(
        `${recording.path}: has hashes, and ${loaded.subject.name} has no hash() to check them with.`,
      );
    }
    followed = await followRecording(match, 0, recording, loaded);
  });
  const { miss } = followed;
  return { ...followed, failure: miss ? failureOfMiss(trial, miss, recording) : failure };
}

/** One that the subject cannot play is refused with its file and line. */
async function checkRecording(
  executor: Executor,
  recording: Recording,
  settings: RunSettings,
  isOwnShare: boolean,
) {
  const { loaded } = executor;
  const { path, match, places, checkpoints } = recording;
  const refuse = ({ reason, command }: Misfit) =>
    new InputError(
      `${(command && places.get(command)) ?? path}: does not fit ${loaded.subject.name}: ${reason}.`,
    );
  const misfit = misfitOfMatch(loaded, match);
  if (misfit) throw refuse(misfit);
  const trial = trialOfMatch(loaded, match, settings);
  const [illegal] = (await withLegalMoves(executor, trial)).illegal;
  const isChecked = checkpoints.length > 0 && (isOwnShare || illegal);
  // Warm peers decide for a recording, and only a new module instance against it.
  let found = isChecked ? await follow(executor, recording, settings, 'warm') : undefined;
  if (found?.failure) found = await follow(executor, recording, settings, 'instance');
  // A game that has departed from the recording may well refuse a later move.
  if (illegal && !(found?.miss && found.miss.tick < illegal.tick)) {
    const command = match.commands[trial.scenario.commands.indexOf(illegal)];
    throw refuse({ reason: illegalReason(illegal), command });
  }
  return { recording, isPlayable: !illegal, found: isOwnShare ? found : undefined };
}

/**
 * Reads the matches of `--from`, and holds each to the hashes or the fields that it has. A file that
 * cannot be played is an error only if all are, since it must not cost the others their results.
 */
export async function readRecordings(given: PlayableSubject, settings: RunSettings) {
  const loaded = { ...given, earlier: undefined };
  const { name } = loaded.subject;
  const { index = 1, count = 1 } = settings.shard ?? {};
  const paths: string[] = [];
  for (const path of settings.from) paths.push(...(await recordingPathsIn(path, loaded.subject)));
  const checked: (Awaited<ReturnType<typeof checkRecording>> | InputError)[] = [];
  let done = 0;
  await inWorkers(loaded, settings, paths.entries(), async ([at, path], executor) => {
    settings.progress.status(`${name}: recording ${++done} of ${paths.length}`);
    try {
      const recording = await readRecording(path, loaded);
      checked[at] = await checkRecording(executor, recording, settings, at % count === index - 1);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      checked[at] = error;
    }
  });
  if (paths.length > 0 && checked.every((one) => one instanceof InputError)) throw checked[0];

  const matches: MatchScript[] = [];
  const results: CaseResult[] = [];
  const failed: { recording: Recording; failure: Failure; miss: Followed['miss'] }[] = [];
  const warnings: string[] = [];
  for (const [at, one] of checked.entries()) {
    if (one instanceof InputError) {
      if (index === 1) results.push({ case: paths[at], status: 'not-run', reason: one.message });
      continue;
    }
    const { recording, isPlayable, found } = one;
    if (isPlayable) matches.push(recording.match);
    if (!found) continue;
    const { failure, miss, uncompared } = found;
    results.push({
      case: paths[at],
      status: failure ? 'failed' : 'passed',
      reason: failure?.message,
    });
    if (failure) failed.push({ recording, failure, miss });
    for (const field of uncompared)
      warnings.push(
        `The field ${field} is new or gone since the recordings, so it was not compared.`,
      );
  }
  const failures: ReportedFailure[] = [];
  await inWorkers(
    loaded,
    settings,
    failed.slice(0, EXPLAINED_MAX).entries(),
    async ([at, one], executor) => {
      const { recording, failure, miss } = one;
      settings.progress.note(`${name}: looking for the reason why ${recording.path} fails`);
      const explained =
        miss && (await unlessInterrupted(explainMiss(executor, miss, recording, settings)));
      failures[at] = {
        ...reported(loaded, explained ?? failure),
        property: RECORDINGS,
        recording: recording.path,
      };
    },
  );
  const refused = results.filter(({ status }) => status === 'not-run');
  const unplayed = refused.slice(0, 1).map(({ reason }) => `${reason}`);
  return { matches, results, failures, warnings, unplayed };
}
