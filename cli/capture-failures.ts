import { sourceOf } from '../harness/corpus/case-schema.js';
import { trialOfCase } from '../harness/corpus/case-trial.js';
import { meetRequirements, misfit } from '../harness/corpus/open-case.js';
import {
  type CapturedStates,
  captureStates,
  noStates,
} from '../harness/diagnose/capture-states.js';
import { findEngine } from '../harness/drivers/find-engine.js';
import type { PlayableSubject } from '../harness/play/executor.js';
import { withExecutor } from '../harness/play/executor.js';
import { InputError } from '../harness/plumbing/input-error.js';
import type { Report, ReportedFailure } from '../harness/run/report-schema.js';
import { parseOptions } from './check-options.js';
import { withWorkbench } from './workbench.js';

const FAILURES_MAX = 8;

async function capturesOf(
  loaded: PlayableSubject,
  failure: ReportedFailure,
  flags: object,
  isReplay: boolean,
) {
  const { engine: program, timeout } = parseOptions(flags);
  const { caseData: data } = failure;
  if (failure.recording) return noStates('A recording holds no state to show.');
  const stored = { path: '', data, source: loaded.source, trial: trialOfCase(data) };
  const reason = misfit(loaded, stored.trial);
  if (reason) throw new InputError(`It no longer fits its subject: ${reason}.`);
  // `replay` puts every case on the given engine; `run` only those that ask for it.
  const given = program ? await findEngine(program, loaded.driver) : undefined;
  const engine = isReplay || given?.name === data.requires?.engine ? given : undefined;
  const trial = await meetRequirements(stored, loaded.driver, engine);
  if ('missing' in trial) throw new InputError(`It requires ${trial.missing.join(', ')}.`);
  return withExecutor(loaded, timeout, (executor) => captureStates(executor, trial, failure));
}

/** Plays the first failures again for the HTML report. One that cannot be played gets the reason. */
export async function captureFailures(
  report: Report,
  flags: object,
): Promise<Map<ReportedFailure, CapturedStates>> {
  const failures = report.failures.slice(0, FAILURES_MAX);
  if (report.interrupted || failures.length === 0) {
    const note = 'The run was interrupted, so the case was not played again.';
    return new Map(failures.map((failure) => [failure, noStates(note)]));
  }
  return withWorkbench(async (load) => {
    const subjects = new Map<string, Promise<PlayableSubject>>();
    const captures = new Map<ReportedFailure, CapturedStates>();
    for (const failure of failures) {
      const { subject, against } = failure.caseData;
      const key = JSON.stringify([subject, against]);
      const loading =
        subjects.get(key) ?? load(sourceOf('.', subject), against && sourceOf('.', against));
      subjects.set(key, loading);
      try {
        captures.set(
          failure,
          await capturesOf(await loading, failure, flags, report.seed === null),
        );
      } catch (error) {
        // The verdict stands, and the page is worth having without the state.
        const cause = (error as Error).message;
        captures.set(
          failure,
          noStates(`No state is shown, as the case could not be played. ${cause}`),
        );
      }
    }
    return captures;
  });
}
