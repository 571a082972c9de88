import { counted } from '../plumbing/text.js';
import type {
  CaseResult,
  PropertyReport,
  Report,
  ReportedFailure,
  SubjectReport,
} from '../run/report-schema.js';
import { narrowedNote, percent } from './reach.js';

/** A property or a stored case, as a line of a table or as a test. */
export interface Check {
  name: string;
  status: 'passed' | 'failed' | 'skipped' | 'stopped';
  detail: string;
  failures: ReportedFailure[];
}

const CASE_OUTCOMES: Record<CaseResult['status'], [Check['status'], detail: string]> = {
  passed: ['passed', 'passes'],
  'failed-as-expected': ['passed', 'fails, as expected'],
  updated: ['passed', 'updated'],
  failed: ['failed', 'fails'],
  'not-run': ['skipped', 'not run'],
};

/** How much was played under these properties. */
export function playedUnder(properties: PropertyReport[]): string {
  const sum = (key: 'runs' | 'ticksCompared' | 'ticksPlayed') =>
    properties.reduce((total, property) => total + property[key], 0);
  const [runs, read, played] = [sum('runs'), sum('ticksCompared'), sum('ticksPlayed')];
  if (runs === 0) return "in a stored case or another property's scenario";
  const isEach =
    properties.length > 1 && properties.every((one) => one.runs === properties[0].runs);
  const scenarios = isEach
    ? `${counted(properties[0].runs, 'scenario')} each`
    : counted(runs, 'scenario');
  if (read === 0 || read >= played) return `${scenarios}, ${counted(read, 'tick')}`;
  return `${scenarios}, ${counted(played, 'tick')}; state was read on ${percent(read, played)} of them`;
}

function propertyChecks({ properties }: SubjectReport, failures: ReportedFailure[]): Check[] {
  const failuresOf = (name: string) => failures.filter(({ property }) => property === name);
  const searched = properties.map((property): Check => {
    const { name, status, reason } = property;
    return { name, status, detail: reason ?? playedUnder([property]), failures: failuresOf(name) };
  });
  // Any search can meet a plain divergence, also when --property has left that property out.
  const met = new Set(failures.filter(({ search }) => search).map(({ property }) => property));
  const unlisted = [...met]
    .filter((name) => !properties.some((property) => property.name === name))
    .map((name): Check => {
      const detail = 'met while another property was checked';
      return { name, status: 'failed', detail, failures: failuresOf(name) };
    });
  return [...searched, ...unlisted];
}

function caseCheck(result: CaseResult, failures: ReportedFailure[]): Check {
  const [status, outcome] = CASE_OUTCOMES[result.status];
  return {
    name: result.case,
    status,
    detail: result.reason ? `${outcome}: ${result.reason}` : outcome,
    failures: failures.filter(
      (failure) => !failure.search && (failure.recording ?? failure.case) === result.case,
    ),
  };
}

export function checksOf(report: Report, subject: SubjectReport) {
  const failures = report.failures.filter((failure) => failure.subject === subject.name);
  return {
    properties: propertyChecks(subject, failures),
    cases: [...subject.cases, ...(subject.recordings ?? [])].map((result) =>
      caseCheck(result, failures),
    ),
  };
}

/** The size of the run, and what repeats it. */
export function factsOf(report: Report): string {
  const { runs, ticksCompared, seed, shard, durationMs } = report;
  const narrowed = narrowedNote(report);
  const facts = [
    counted(runs, seed === null ? 'case' : 'scenario'),
    `${counted(ticksCompared, 'tick')} compared`,
    ...(seed === null ? [] : [`seed ${seed}`]),
    ...(shard ? [`shard ${shard.index}/${shard.count}`] : []),
    `${(durationMs / 1000).toFixed(1)} s`,
  ].join(', ');
  return narrowed ? `${facts} (${narrowed})` : facts;
}
