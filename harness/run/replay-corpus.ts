import { isProcessDifference } from '../contract/differences.js';
import type { Trial } from '../contract/trial.js';
import { RENEW } from '../corpus/judge-case.js';
import { misfit } from '../corpus/misfit.js';
import { casePathsIn, readCases, type StoredCase } from '../corpus/read-cases.js';
import { meetRequirements } from '../corpus/requirements.js';
import { subjectFolder } from '../corpus/save-case.js';
import type { LoadedSubject } from '../load/loaded-subject.js';
import { InputError } from '../plumbing/input-error.js';
import { inLanes } from './lanes.js';
import { renewCase } from './renew-case.js';
import { type Replayed, replayCase } from './replay-case.js';
import type { RunSettings } from './settings.js';
import { sumTotals } from './totals.js';

const NOT_RENEWED =
  'The search did not find its failure again. If that is fixed, expect the case to pass, or delete it.';

export function misfitError(
  { path, data }: StoredCase,
  reason: string,
  wasSought = false,
): InputError {
  const advice =
    data.expect === 'fail' && !wasSought
      ? '`lockcheck run --update` looks for its failure again, and replaces it if it finds it'
      : 'Edit the case to match the subject, or delete it';
  const outcome = wasSought ? '; the search did not find its failure again' : '';
  return new InputError(`${path}: no longer fits its subject: ${reason}${outcome}. ${advice}.`);
}

/** Takes back the advice to run the update that has just failed. */
function noteNotRenewed({ result, failure }: Replayed): void {
  if (failure) failure.unmet = result.reason = failure.unmet?.replace(RENEW, NOT_RENEWED);
}

function unplayed(path: string, status: 'not-run' | 'updated', reason: string): Replayed {
  return { result: { case: path, status, reason }, failure: undefined, totals: sumTotals([]) };
}

/** Holds each of the subject's stored cases to its expectation. None is ever passed over in silence. */
export async function replayCorpus(
  loaded: LoadedSubject,
  corpus: string,
  settings: RunSettings,
): Promise<Replayed[]> {
  const { name } = loaded.subject;
  const cases = await readCases(await casePathsIn(subjectFolder(corpus, name)));
  const replayed = new Map<StoredCase, Replayed>();
  const trials = new Map<StoredCase, Trial>();
  const misfits = new Map<StoredCase, InputError>();
  const isRenewable = ({ data }: StoredCase) => settings.update && data.expect === 'fail';
  for (const stored of cases) {
    const reason = misfit(loaded, stored.trial);
    if (reason && !isRenewable(stored)) throw misfitError(stored, reason);
    const engine =
      settings.engine?.name === stored.data.requires?.engine ? settings.engine : undefined;
    const trial = await meetRequirements(stored, loaded.runtimePath, engine);
    if ('missing' in trial) {
      replayed.set(stored, unplayed(stored.path, 'not-run', `needs ${trial.missing.join(', ')}`));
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
  await inLanes(loaded, settings, playable, async ([stored, trial], table) => {
    if (settings.signal?.aborted) return;
    settings.progress.status(`${name}: case ${replayed.size + 1} of ${cases.length}`);
    replayed.set(stored, await replayCase(table, stored, trial, { expected: true }));
  });

  for (const [stored, { engine }] of trials) {
    if (!isRenewable(stored) || !(misfits.has(stored) || replayed.get(stored)?.failure)) continue;
    const path = await renewCase(loaded, stored, engine, settings);
    if (path === undefined) {
      if (!misfits.has(stored)) noteNotRenewed(replayed.get(stored) as Replayed);
      continue;
    }
    misfits.delete(stored);
    replayed.set(stored, unplayed(path, 'updated', `replaces ${stored.path}`));
  }
  for (const error of misfits.values()) throw error;
  return cases.flatMap((stored) => replayed.get(stored) ?? []);
}
