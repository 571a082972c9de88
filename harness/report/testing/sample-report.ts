import type {
  PropertyReport,
  Report,
  ReportedFailure,
  SubjectReport,
} from '../../run/report-schema.js';
import { sumTotals } from '../../run/totals.js';
import { settle } from '../../run/verdict.js';

export function sampleFailure(changes: Partial<ReportedFailure> = {}): ReportedFailure {
  const { property = 'hash-equality' } = changes;
  return {
    subject: 'game',
    property,
    kind: 'desync',
    tick: 3,
    path: 'units.a.health',
    pattern: 'units.*.health',
    system: 'damage',
    values: [],
    otherPaths: [],
    callSites: [],
    events: [],
    differences: [],
    commands: 0,
    case: null,
    caseData: {
      format: 1,
      subject: './game.ts',
      property,
      expect: 'pass',
      differences: [],
      seed: 0,
      ticks: 3,
      commands: [],
    },
    search: { property, scenario: 0, commandsBefore: 0, shrinkPlays: 0 },
    ...changes,
  };
}

export function sampleProperty(
  name: string,
  changes: Partial<PropertyReport> = {},
): PropertyReport {
  const counts = { runs: 5, ticksCompared: 50, ticksPlayed: 50, endedAtKnownBugs: 0 };
  return { name, status: 'passed', ...counts, injectsFaults: false, ...changes };
}

/** A run of one subject, which passes unless it is given a reason not to. */
export function sampleReport(
  changes: Partial<SubjectReport>,
  failures: ReportedFailure[] = [],
): Report {
  const subject: SubjectReport = {
    ...sumTotals([]),
    leftOut: [],
    reach: {
      ...sumTotals([]).reach,
      hasCommands: false,
      hasEnd: false,
      lines: 0,
      linesRun: 0,
      neverRan: [],
      unreachedSites: [],
    },
    name: 'game',
    module: './game.ts',
    fingerprint: '',
    hasFullBudget: true,
    isWhole: true,
    declaredProbes: [],
    properties: [sampleProperty('hash-equality')],
    cases: [],
    runs: 5,
    ticksCompared: 50,
    ...changes,
  };
  return settle({ seed: 7, subjects: [subject], failures, durationMs: 1500 });
}
