import { rm } from 'node:fs/promises';
import { commandCount } from '../contract/scenario.js';
import { caseOf } from '../corpus/case-trial.js';
import { saveCaseOrWarn, subjectFolder } from '../corpus/save-case.js';
import { type DiagnosisOptions, diagnose } from '../diagnose/diagnose.js';
import { explain, withPath } from '../diagnose/explain.js';
import { unlessInterrupted } from '../drivers/interrupt.js';
import type { LoadedSubject } from '../load/load-subject.js';
import type { Executor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { failureSchema, isInCall } from '../play/failure.js';
import { withLegalMoves } from '../play/referee.js';
import { counted } from '../plumbing/text.js';
import type { ReportedFailure } from './report-schema.js';
import type { RunSettings } from './settings.js';

/** A failure as a report holds it, before it has a file. */
export function reported(loaded: LoadedSubject, failure: Failure): ReportedFailure {
  const own = Object.entries(loaded.subject.ownDifferences ?? {}).filter(([name]) =>
    failure.differences.includes(name),
  );
  const { peers, network = [] } = failure.trial.scenario;
  return {
    subject: loaded.subject.name,
    ...failureSchema.parse(failure),
    ownDifferences: own.length > 0 ? Object.fromEntries(own) : undefined,
    commands: commandCount(failure.trial.scenario),
    ...(peers && { peers, network: network.length }),
    position: failure.between?.[0].position,
    case: null,
    caseData: caseOf(loaded, failure),
  };
}

const CUT_SHORT =
  'Shrinking was cut short, and the cause was established on a longer form of this case.';

/** What is known of a failure whose shrinking has got this far. */
function soFar(explained: Failure, shrunk: Failure): Failure {
  if (shrunk.trial === explained.trial) return explained;
  const { system, differences, callSites, engine, unexplained } = explained;
  const message =
    [shrunk.message ?? [], unexplained ? [] : CUT_SHORT].flat().join('\n') || undefined;
  const cause = { system, differences, callSites, engine, unexplained, message };
  return isInCall(shrunk)
    ? { ...shrunk, ...cause, system: shrunk.system }
    : { ...shrunk, ...cause };
}

/**
 * Diagnoses a confirmed failure, and saves it. The long case is saved first, so that not even a kill
 * loses it. An interruption leaves what was known by then.
 *
 * @param isNew Asked of the result, which is dropped if the answer is no.
 */
export async function keepFailure(
  executor: Executor,
  confirmed: Failure,
  settings: Pick<RunSettings, 'corpus' | 'progress'> & Partial<RunSettings>,
  isNew: (failure: Failure) => boolean = () => true,
  isKnown?: DiagnosisOptions['isKnown'],
) {
  const { corpus, progress, differences, editLoop, workers } = settings;
  const { loaded } = executor;
  const { name } = loaded.subject;
  const save = ({ caseData }: ReportedFailure, warn: (text: string) => void) =>
    corpus === undefined ? undefined : saveCaseOrWarn(subjectFolder(corpus, name), caseData, warn);
  const effort = {
    commandsBefore: commandCount(confirmed.trial.scenario),
    shrinkPlays: 0,
    isUnfinished: false,
  };
  let explained = confirmed.patterns ? confirmed : withPath(loaded, confirmed);
  let shrunk = explained;
  const interim = editLoop ? undefined : await save(reported(loaded, explained), () => {});

  const diagnoseIt = async () => {
    if (confirmed.hasNoCause) return confirmed;
    // Peers with roles leave out an illegal move as they play, but a stored case may have none.
    const { trial } = await withLegalMoves(executor, confirmed.trial);
    shrunk = explained = { ...(await explain(executor, confirmed, 'brief')), trial };
    const what = `${name}: shrinking a failure of ${explained.property} (${explained.kind})`;
    progress.note(`${what}, from ${counted(effort.commandsBefore, 'command')}`);
    return diagnose(executor, explained, {
      differences,
      workers,
      isKnown,
      onProgress(failure) {
        shrunk = failure;
        progress.status(`${what}: ${counted(commandCount(failure.trial.scenario), 'command')}`);
      },
      onExplained(failure) {
        shrunk = explained = failure;
        progress.explained?.({ ...reported(loaded, failure), case: interim?.path ?? null });
      },
      onShrunk(attempts, isUnfinished) {
        effort.shrinkPlays += attempts;
        effort.isUnfinished = isUnfinished;
      },
    });
  };
  const finished = await unlessInterrupted(diagnoseIt());
  const diagnosed = finished ?? soFar(explained, shrunk);
  effort.isUnfinished ||= finished === undefined;

  const failure = isNew(diagnosed) ? reported(loaded, diagnosed) : undefined;
  const saved = failure && (await save(failure, (text) => progress.note(text)));
  const isSuperseded = saved ? saved.path !== interim?.path : !failure;
  if (interim?.isNew && isSuperseded) await rm(interim.path, { force: true });
  return failure && { failure: { ...failure, case: saved?.path ?? null }, effort };
}
