import { colors } from '../plumbing/colors.js';
import { plainText } from '../plumbing/text.js';
import type { CaseResult, Report, SubjectReport } from '../run/report-schema.js';
import { type Check, checksOf, factsOf, playedUnder } from './checks-of.js';
import { failureDetails, failureHeadline } from './describe-failure.js';
import { adviceOn, reachLines, warningsOf } from './reach.js';

const PAINT = {
  passed: colors.green,
  pass: colors.green,
  failed: colors.red,
  fail: colors.red,
  skipped: colors.yellow,
  stopped: colors.yellow,
  inconclusive: colors.yellow,
};

/** Those that passed share a line. */
function propertyLines(report: Report, subject: SubjectReport): string[] {
  const line = ({ name, status, detail }: Omit<Check, 'failures'>) =>
    `${PAINT[status](status.padEnd(8))} ${plainText(`${name}: ${detail}`)}`;
  const passed = subject.properties.filter(({ status }) => status === 'passed');
  const name = passed.map(({ name }) => name).join(', ');
  const others = checksOf(report, subject).properties.filter(({ status }) => status !== 'passed');
  const shared = { name, status: 'passed', detail: playedUnder(passed) } as const;
  return (passed.length > 0 ? [shared, ...others] : others).map(line);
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

function subjectLines(report: Report, subject: SubjectReport): string[] {
  const { cases, recordings = [] } = subject;
  const reach = reachLines(subject);
  const advice = report.verdict === 'pass' && reach.length > 0 && adviceOn(subject);
  const lines = [
    ...propertyLines(report, subject),
    ...[
      ...caseLines('cases', cases, ({ status }) => status === 'not-run' || status === 'updated'),
      ...caseLines('recordings', recordings, ({ status }) => status !== 'passed'),
      ...reach,
    ].map(plainText),
    ...warningsOf(report, subject).map((text) => `${colors.yellow('warning')}  ${plainText(text)}`),
    ...(advice ? [`next: ${advice}`] : []),
  ];
  return [colors.bold(plainText(subject.name)), ...lines.map((line) => `  ${line}`)];
}

/** A report for a terminal or a CI log. */
export function describeReport(report: Report): string {
  const { verdict } = report;
  const blocks = [
    ...report.subjects.map((subject) => subjectLines(report, subject)),
    ...report.subjects
      .flatMap(({ against }) => against?.changes ?? [])
      .map((change) => {
        const headline = `${change.subject}: the new version plays otherwise on tick ${change.tick} (${change.property})`;
        return [colors.yellow(plainText(headline)), ...failureDetails(change)];
      }),
    ...report.failures.map((one) => [colors.red(failureHeadline(one)), ...failureDetails(one)]),
    [
      ...report.inconclusive.map(plainText),
      `${PAINT[verdict](colors.bold(verdict.toUpperCase()))}: ${plainText(factsOf(report))}`,
    ],
  ];
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
