import { rm } from 'node:fs/promises';
import type { Trial } from '../contract/scenario.js';
import { commandCount } from '../contract/scenario.js';
import { caseOf } from '../corpus/case-trial.js';
import { saveCaseOrWarn, subjectFolder } from '../corpus/save-case.js';
import { diagnose } from '../diagnose/diagnose.js';
import { explain } from '../diagnose/explain.js';
import type { LoadedSubject } from '../load/load-subject.js';
import type { Executor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { failureSchema } from '../play/failure.js';
import { counted } from '../plumbing/text.js';
import type { ReportedFailure } from './report-schema.js';
import type { RunSettings } from './settings.js';

/** A failure as a report holds it, before it has a file. */
export function reported(loaded: LoadedSubject, failure: Failure): ReportedFailure {
  const own = Object.entries(loaded.subject.ownDifferences ?? {}).filter(([name]) =>
    failure.differences.includes(name),
  );
  return {
    subject: loaded.subject.name,
    ...failureSchema.parse(failure),
    ownDifferences: own.length > 0 ? Object.fromEntries(own) : undefined,
    commands: commandCount(failure.trial.scenario),
    case: null,
    caseData: caseOf(loaded, failure),
  };
}

/**
 * Diagnoses a confirmed failure, and saves it. The long case is saved first, so that not even a kill
 * loses it.
 *
 * @param isNew Asked of the result, which is dropped if the answer is no.
 */
export async function keepFailure(
  executor: Executor,
  confirmed: Failure,
  {
    corpus,
    signal,
    progress,
    differences,
    editLoop,
  }: Pick<RunSettings, 'corpus' | 'signal' | 'progress'> & Partial<RunSettings>,
  isNew: (failure: Failure) => boolean = () => true,
  isKnown?: (failure: Failure) => Promise<boolean>,
) {
  const { loaded } = executor;
  const { name } = loaded.subject;
  const save = ({ caseData }: ReportedFailure, warn: (text: string) => void) =>
    corpus === undefined ? undefined : saveCaseOrWarn(subjectFolder(corpus, name), caseData, warn);
  const explained =
    confirmed.kind === 'flaky' ? confirmed : await explain(executor, confirmed, 'brief');
  // Peers with roles leave out an illegal move as they play, but a stored case may have none.
  const { trial } = explained;
  const illegal = new Set(await executor.illegalCommands(trial));
  const commands = trial.scenario.commands.filter((command) => !illegal.has(command));
  const start = { ...explained, trial: { ...trial, scenario: { ...trial.scenario, commands } } };
  const long = reported(loaded, start);
  const interim = editLoop ? undefined : await save(long, () => {});

  const what = `${name}: shrinking a ${start.kind} of ${start.property}`;
  progress.note(`${what}, from ${counted(long.commands, 'command')}`);
  const onProgress = ({ scenario }: Trial) =>
    progress.status(`${what}: ${counted(commandCount(scenario), 'command')}`);
  const playsBefore = executor.plays;
  const diagnosed = await diagnose(executor, start, { signal, onProgress, differences, isKnown });

  const failure = isNew(diagnosed) ? reported(loaded, diagnosed) : undefined;
  const saved = failure && (await save(failure, (text) => progress.note(text)));
  const isSuperseded = saved ? saved.path !== interim?.path : !failure;
  if (interim?.isNew && isSuperseded) await rm(interim.path, { force: true });
  const effort = { commandsBefore: long.commands, shrinkPlays: executor.plays - playsBefore };
  return failure && { failure: { ...failure, case: saved?.path ?? null }, effort };
}
