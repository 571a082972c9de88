import { colors } from '../plumbing/colors.js';
import { counted, plainText } from '../plumbing/text.js';
import type { CaseResult, PropertyReport, Report, SubjectReport } from '../run/report-schema.js';
import { factsOf } from './checks-of.js';
import { failureDetails, failureHeadline } from './describe-failure.js';
import { reachLines, warningsOf } from './reach.js';

const BLIND_SPOTS_SHOWN_MAX = 5;
const PAINT = {
  passed: colors.green,
  pass: colors.green,
  failed: colors.red,
  fail: colors.red,
  skipped: colors.yellow,
  stopped: colors.yellow,
  inconclusive: colors.yellow,
};

function propertyLine({ name, status, reason, runs, ticksCompared }: PropertyReport): string {
  const played = `${counted(runs, 'scenario')}, ${counted(ticksCompared, 'tick')}`;
  const detail = reason ?? (runs > 0 ? played : "in a stored case or another property's scenario");
  return `  ${PAINT[status](status.padEnd(8))} ${plainText(`${name}: ${detail}`)}`;
}

function caseLines(cases: CaseResult[]): string[] {
  if (cases.length === 0) return [];
  const statuses = [...new Set(cases.map(({ status }) => status))].sort();
  const counts = statuses.map(
    (status) =>
      `${cases.filter((result) => result.status === status).length} ${status.replaceAll('-', ' ')}`,
  );
  const noted = cases.filter(({ status }) => status === 'not-run' || status === 'updated');
  return [
    `cases: ${counts.join(', ')}`,
    ...noted.map(
      (result) => `  ${result.status.replace('-', ' ')}: ${result.case} (${result.reason})`,
    ),
  ];
}

function faultLines({ faults, blindSpots }: SubjectReport): string[] {
  const { repaired, ineffective, knownBlindSpots, noticed } = faults;
  const unrepaired = `${noticed} noticed by the hash (repair needs snapshot() and restore())`;
  if (noticed + repaired + ineffective + knownBlindSpots === 0) return [];
  const commonest = Object.entries(blindSpots).sort(([, a], [, b]) => b.faults - a.faults);
  return [
    `faults: ${noticed > 0 ? unrepaired : `${repaired} repaired`}, ${ineffective} ineffective, ${knownBlindSpots} in known blind spots`,
    ...commonest
      .slice(0, BLIND_SPOTS_SHOWN_MAX)
      .map(([pattern, { faults, noticed, ticksUntilNoticedSum }]) => {
        const delay =
          noticed > 0
            ? `, after ${Math.round(ticksUntilNoticedSum / noticed)} ticks on average`
            : '';
        return `  ${pattern}: the hash later noticed ${noticed} of ${faults}${delay}`;
      }),
  ];
}

function coverageLines({ differences, declaredProbes, probes }: SubjectReport): string[] {
  const names = (wasMet: boolean) =>
    Object.keys(differences)
      .filter((name) => differences[name].met > 0 === wasMet)
      .join(', ');
  const reached = declaredProbes.filter((probe) => Object.hasOwn(probes, probe));
  return [
    names(true) && `differences met: ${names(true)}`,
    names(false) && `differences not seen to change anything: ${names(false)}`,
    declaredProbes.length > 0
      ? `probes: ${reached.length} of ${declaredProbes.length} reached`
      : '',
  ].filter(Boolean);
}

function subjectLines(report: Report, subject: SubjectReport): string[] {
  const coverage =
    subject.properties.length > 0
      ? [...faultLines(subject), ...coverageLines(subject), ...reachLines(subject)]
      : [];
  return [
    colors.bold(plainText(subject.name)),
    ...subject.properties.map(propertyLine),
    ...[...caseLines(subject.cases), ...coverage].map((line) => plainText(`  ${line}`)),
    ...warningsOf(report, subject).map(
      (text) => `  ${colors.yellow('warning')}  ${plainText(text)}`,
    ),
  ];
}

/** A report for a terminal or a CI log. */
export function describeReport(report: Report): string {
  const { verdict } = report;
  const blocks = [
    ...report.subjects.map((subject) => subjectLines(report, subject)),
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
