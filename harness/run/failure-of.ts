import { commandCount } from '../contract/scenario.js';
import { caseOfTrial } from '../corpus/case-of-trial.js';
import type { Explained } from '../diagnose/shrink/shrink.js';
import type { LoadedSubject } from '../load/loaded-subject.js';
import type { Failure } from './report-schema.js';

/** A failure as a report holds it, before it has a file. */
export function failureOf(loaded: LoadedSubject, { trial, finding }: Explained): Failure {
  return {
    subject: loaded.subject.name,
    ...finding,
    differences: trial.scenario.differences,
    commands: commandCount(trial.scenario),
    case: null,
    caseData: caseOfTrial(loaded, trial, finding),
  };
}
