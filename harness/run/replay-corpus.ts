import { isProcessDifference } from '../contract/differences.js';
import type { Engine, Trial } from '../contract/scenario.js';
import { meetRequirements, misfit, misfitError } from '../corpus/open-case.js';
import type { StoredCase } from '../corpus/read-cases.js';
import { replaceCase } from '../corpus/save-case.js';
import { unlessInterrupted } from '../drivers/interrupt.js';
import type { PlayableSubject } from '../play/executor.js';
import { inWorkers } from '../play/executor.js';
import type { InputError } from '../plumbing/input-error.js';
import type { Replayed } from './replay-case.js';
import { RENEW, replayCase } from './replay-case.js';
import type { ReportedFailure } from './report-schema.js';
import { searchSubject } from './search-subject.js';
import type { RunSettings } from './settings.js';

const NO_TIME = 'was not played to its end before the run was stopped';
const NOT_RENEWED =
  'The search did not find its failure again. If that is fixed, expect the case to pass, or delete it.';

/** Takes back the advice to run the update that has just failed. */
function noteNotRenewed({ result, failure }: Replayed): void {
  if (failure) failure.unmet = result.reason = failure.unmet?.replace(RENEW, NOT_RENEWED);
}

function unplayed(path: string, status: 'not-run' | 'updated', reason: string): Replayed {
  return { result: { case: path, status, reason }, failure: undefined, totals: {} };
}

/** Holds each of the subject's stored cases to its expectation. None is ever passed over in silence. */
export async function replayCorpus(
  loaded: PlayableSubject,
  cases: StoredCase[],
  settings: RunSettings,
): Promise<Replayed[]> {
  const { name } = loaded.subject;
  const replayed = new Map<StoredCase, Replayed>();
  const trials = new Map<StoredCase, Trial>();
  const misfits = new Map<StoredCase, InputError>();
  const isRenewable = ({ data }: StoredCase) => settings.update && data.expect === 'fail';
  for (const stored of cases) {
    const reason = misfit(loaded, stored.trial);
    if (reason && !isRenewable(stored)) throw misfitError(stored, reason);
    const engine =
      settings.engine?.name === stored.data.requires?.engine ? settings.engine : undefined;
    const trial = await unlessInterrupted(meetRequirements(stored, loaded.driver, engine));
    if (trial === undefined || 'missing' in trial) {
      const why = trial ? `needs ${trial.missing.join(', ')}` : NO_TIME;
      replayed.set(stored, unplayed(stored.path, 'not-run', why));
      continue;
    }
    trials.set(stored, trial);
    if (reason) misfits.set(stored, misfitError(stored, reason, true));
  }

  // Cases with equal differences can share their peers' processes.
  const playable = [...trials].filter(([stored]) => !misfits.has(stored));
  const keyOf = ([, { scenario }]: [StoredCase, Trial]) =>
    scenario.differences.filter(isProcessDifference).join();
  playable.sort((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)));
  await inWorkers(loaded, settings, playable, async ([stored, trial], executor) => {
    settings.progress.status(`${name}: case ${replayed.size + 1} of ${cases.length}`);
    const onFailure = () => {
      if (!settings.editLoop) return;
      settings.progress.note(`${name}: the stored case ${stored.path} does not hold`);
      settings.editLoop.replayed();
    };
    const replay = replayCase(executor, stored, trial, { expected: true, onFailure });
    replayed.set(
      stored,
      (await unlessInterrupted(replay)) ?? unplayed(stored.path, 'not-run', NO_TIME),
    );
  });

  for (const [stored, { engine }] of trials) {
    if (!isRenewable(stored) || !(misfits.has(stored) || replayed.get(stored)?.failure)) continue;
    const path = await unlessInterrupted(renewCase(loaded, stored, engine, settings));
    if (path === undefined) {
      if (!misfits.has(stored) && !settings.signal?.aborted)
        noteNotRenewed(replayed.get(stored) as Replayed);
      continue;
    }
    misfits.delete(stored);
    replayed.set(stored, unplayed(path, 'updated', `replaces ${stored.path}`));
  }
  for (const error of misfits.values()) throw error;
  return cases.flatMap((stored) => replayed.get(stored) ?? []);
}

/** A stored case may be the luck of a long search. */
const RENEWAL_RUNS_MIN = 2000;

/**
 * Searches again for an expected failure that no longer fails or fits, and replaces its case only
 * if it finds it. Gives the new case's path.
 */
async function renewCase(
  loaded: PlayableSubject,
  stored: StoredCase,
  engine: Engine | undefined,
  settings: RunSettings,
): Promise<string | undefined> {
  const { property, defect, differences, exact = false, failure: recorded, note } = stored.data;
  const isDeclared = defect === undefined || Object.hasOwn(loaded.subject.defects ?? {}, defect);
  if (!isDeclared || !loaded.properties.some(({ name }) => name === property)) return undefined;
  settings.progress.note(`${loaded.subject.name}: looking again for the failure of ${stored.path}`);
  const { failures } = await searchSubject(loaded, {
    ...settings,
    runs: Number.isFinite(settings.runs)
      ? Math.max(settings.runs, RENEWAL_RUNS_MIN)
      : RENEWAL_RUNS_MIN,
    properties: [property],
    differences,
    defect,
    exact,
    engine,
    soakEndMs: undefined,
    isWorkBounded: false,
    shard: undefined,
    from: [],
    record: undefined,
    corpus: undefined,
  });
  // A new bug must not slip into the corpus as the expected one.
  const isTheSame = (found: ReportedFailure) =>
    found.property === property &&
    found.caseData.defect === defect &&
    found.caseData.requires?.engine === engine?.name &&
    (defect !== undefined ||
      (found.kind === (recorded?.kind ?? found.kind) &&
        found.differences.length === differences.length &&
        (differences.length > 0 || found.pattern === (recorded?.pattern ?? found.pattern))));
  const found = failures.find(isTheSame);
  if (found === undefined || settings.signal?.aborted) return undefined;
  return replaceCase(stored.path, { ...found.caseData, expect: 'fail', note });
}
