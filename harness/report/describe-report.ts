import { colors } from '../plumbing/colors.js';
import { counted, plainText } from '../plumbing/text.js';
import type { CaseResult, PropertyReport, Report, SubjectReport } from '../run/report-schema.js';
import { factsOf } from './checks-of.js';
import { failureDetails, failureHeadline } from './describe-failure.js';
import { adviceOn, listed, percent, reachLines, warningsOf } from './reach.js';

const PAINT = {
  passed: colors.green,
  pass: colors.green,
  failed: colors.red,
  fail: colors.red,
  skipped: colors.yellow,
  stopped: colors.yellow,
  inconclusive: colors.yellow,
};

function propertyLine({
  name,
  status,
  reason,
  runs,
  ticksCompared,
  ticksPlayed,
}: PropertyReport): string {
  const isSkimmed = ticksCompared > 0 && ticksCompared < ticksPlayed;
  const read = isSkimmed
    ? `; state was read on ${percent(ticksCompared, ticksPlayed)} of them`
    : '';
  const played = `${counted(runs, 'scenario')}, ${counted(isSkimmed ? ticksPlayed : ticksCompared, 'tick')}${read}`;
  const detail = reason ?? (runs > 0 ? played : "in a stored case or another property's scenario");
  return `  ${PAINT[status](status.padEnd(8))} ${plainText(`${name}: ${detail}`)}`;
}

/** @param isNoted Whether a result gets a line of its own. */
function caseLines(
  noun: string,
  cases: CaseResult[],
  isNoted: (result: CaseResult) => boolean,
): string[] {
  if (cases.length === 0) return [];
  const statuses = [...new Set(cases.map(({ status }) => status))].sort();
  const counts = statuses.map(
    (status) =>
      `${cases.filter((result) => result.status === status).length} ${status.replaceAll('-', ' ')}`,
  );
  const noted = cases.filter(isNoted);
  return [
    `${noun}: ${counts.join(', ')}`,
    ...noted.map(
      (result) => `  ${result.status.replace('-', ' ')}: ${result.case} (${result.reason})`,
    ),
  ];
}

function faultLines({ faults, blindSpots }: SubjectReport): string[] {
  const { repaired, ineffective, knownBlindSpots, noticed } = faults;
  const unrepaired = `${noticed} noticed by the hash (repair needs snapshot() and restore())`;
  if (noticed + repaired + ineffective + knownBlindSpots === 0) return [];
  const commonest = Object.keys(blindSpots).sort(
    (a, b) => blindSpots[b].faults - blindSpots[a].faults,
  );
  const where = commonest.length > 0 ? ` (${listed(commonest, 2)})` : '';
  return [
    `faults: ${noticed > 0 ? unrepaired : `${repaired} repaired`}, ${ineffective} ineffective, ${knownBlindSpots} in known blind spots${where}`,
  ];
}

function coverageLines({ differences, declaredProbes, probes }: SubjectReport): string[] {
  const all = Object.keys(differences);
  const met = all.filter((name) => differences[name].met > 0);
  const reached = declaredProbes.filter((probe) => Object.hasOwn(probes, probe));
  return [
    all.length > 0
      ? `differences: ${all.length} tried, of which the game met ${listed(met) || 'none'}`
      : '',
    declaredProbes.length > 0
      ? `probes: ${reached.length} of ${declaredProbes.length} reached`
      : '',
  ].filter(Boolean);
}

function changedLines({ against }: SubjectReport): string[] {
  if (against === undefined) return [];
  const { name, linesRun, linesNotRun } = against;
  const count = linesRun.length + linesNotRun.length;
  return [
    `against ${name}${count > 0 ? `: ${counted(count, 'changed line')}` : ''}`,
    ...(linesRun.length > 0 ? [`changed lines that ran: ${listed(linesRun)}`] : []),
    ...(linesNotRun.length > 0 ? [`changed lines that never ran: ${listed(linesNotRun)}`] : []),
  ];
}

function subjectLines(report: Report, subject: SubjectReport): string[] {
  const coverage =
    subject.properties.length > 0
      ? [
          ...changedLines(subject),
          ...faultLines(subject),
          ...coverageLines(subject),
          ...reachLines(subject),
        ]
      : [];
  const advice = report.verdict === 'pass' && coverage.length > 0 ? adviceOn(subject) : undefined;
  return [
    colors.bold(plainText(subject.name)),
    ...subject.properties.map(propertyLine),
    ...[
      ...caseLines(
        'cases',
        subject.cases,
        ({ status }) => status === 'not-run' || status === 'updated',
      ),
      ...caseLines('recordings', subject.recordings ?? [], ({ status }) => status !== 'passed'),
      ...coverage,
    ].map((line) => plainText(`  ${line}`)),
    ...warningsOf(report, subject).map(
      (text) => `  ${colors.yellow('warning')}  ${plainText(text)}`,
    ),
    ...(advice ? [`  next: ${advice}`] : []),
  ];
}

/** A report for a terminal or a CI log. */
export function describeReport(report: Report): string {
  const { verdict } = report;
  const blocks = [
    ...report.subjects.map((subject) => subjectLines(report, subject)),
    ...report.subjects
      .flatMap(({ against }) => against?.changes ?? [])
      .map((change) => [
        colors.yellow(
          plainText(
            `${change.subject}: the new version plays otherwise on tick ${change.tick} (${change.property})`,
          ),
        ),
        ...failureDetails(change),
      ]),
    ...report.failures.map((failure) => [
      colors.red(failureHeadline(failure)),
      ...failureDetails(failure),
    ]),
    [
      ...report.inconclusive.map(plainText),
      `${PAINT[verdict](colors.bold(verdict.toUpperCase()))}: ${plainText(factsOf(report))}`,
    ],
  ];
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
