import { subjectSeenFrom } from '../corpus/subject-reference.js';
import type { LoadedSubject } from '../load/loaded-subject.js';
import type { SubjectReport } from './report-schema.js';
import { sumTotals } from './totals.js';

/** A subject's part of a report, before anything has been played. */
export function blankSubjectReport({ subject, source }: LoadedSubject): SubjectReport {
  return {
    name: subject.name,
    module: subjectSeenFrom(process.cwd(), source),
    fingerprint: '',
    hasFullBudget: false,
    isWhole: false,
    declaredProbes: [...(subject.probes ?? [])],
    properties: [],
    cases: [],
    ...sumTotals([]),
  };
}
