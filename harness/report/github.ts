import { isAbsolute, relative, resolve, sep } from 'node:path';
import { h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { sourceOf } from '../corpus/case-schema.js';
import { counted, plainText } from '../plumbing/text.js';
import type { Report, ReportedFailure, SubjectReport } from '../run/report-schema.js';
import { type Check, checksOf, factsOf } from './checks-of.js';
import { describeFailure, failureHeadline } from './describe-failure.js';
import { element } from './html/element.js';
import { narrowedNote, reachLines, warningsOf } from './reach.js';

type Properties = Record<string, string | number | undefined>;

/** GitHub drops a summary of more than 1 MiB, and other commands of the step may add to it. */
const SUMMARY_BYTES_MAX = 250_000;
const MARKS = { passed: '✅', failed: '❌', skipped: '⚠️', stopped: '⚠️' };

/** @param text It must be plain already, since its line breaks stay. */
function command(level: string, properties: Properties, text: string): string {
  const given = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined
      ? []
      : `${name}=${plainText(String(value)).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  const message = text.replace(/[%\n]/g, encodeURIComponent);
  return `::${level} ${given.join(',')}::${message}`;
}

/** The call site or the throw; else the stored case, or the subject's module. */
function placeOf(failure: ReportedFailure, workspace: string): Properties {
  const inRepository = (file: string) => {
    const path = relative(workspace, resolve(file));
    const segments = path.split(sep);
    const isForeign = segments[0] === '..' || isAbsolute(path) || segments.includes('node_modules');
    return isForeign ? undefined : segments.join('/');
  };
  const sites = [
    ...failure.callSites,
    ...(failure.engine?.calls ?? []),
    ...(failure.thrownAt ? [failure.thrownAt] : []),
  ];
  const site = sites.find(({ file, line }) => line > 0 && inRepository(file));
  if (site)
    return { file: inRepository(site.file), line: site.line, col: site.column || undefined };
  if (!failure.search && failure.case) return { file: inRepository(failure.case) };
  const source = sourceOf(process.cwd(), failure.caseData.subject);
  return { file: isAbsolute(source) ? inRepository(source) : undefined };
}

/**
 * The workflow commands that annotate a run, one a line.
 *
 * @param workspace The repository's root, from which GitHub reads the paths.
 */
export function annotations(report: Report, workspace: string): string[] {
  const notRun = report.subjects
    .flatMap(({ cases }) => cases)
    .filter(({ status }) => status === 'not-run')
    .map((result) => `${result.case} ${result.reason}`);
  const note = narrowedNote(report);
  const titled = (level: string, title: string, texts: string[]) =>
    texts.map((text) => command(level, { title }, plainText(text)));
  return [
    ...report.failures.map((failure) => {
      const properties = { ...placeOf(failure, workspace), title: failureHeadline(failure) };
      return command('error', properties, describeFailure(failure));
    }),
    ...titled('error', 'Inconclusive', report.inconclusive),
    ...titled('notice', 'Pass', note ? [note] : []),
    ...report.subjects.flatMap((one) => titled('warning', one.name, warningsOf(report, one))),
    ...titled('warning', 'Case not run', notRun),
  ];
}

function subjectTable(report: Report, subject: SubjectReport) {
  const { properties, cases } = checksOf(report, subject);
  const passed = cases.filter(({ status }) => status === 'passed');
  const row = ({ name, status, detail }: Omit<Check, 'failures'>) =>
    element(
      'tr',
      '',
      element('td', '', `${MARKS[status]} ${status}`),
      [name, detail].map((text) => element('td', '', element('code', '', text))),
    );
  return element(
    'table',
    '',
    element('tr', '', element('th', { colspan: 3 }, element('code', '', subject.name))),
    [...properties, ...cases.filter(({ status }) => status !== 'passed')].map(row),
    passed.length > 0 &&
      row({ name: 'stored cases', status: 'passed', detail: counted(passed.length, 'case') }),
  );
}

/**
 * Markdown for the step summary. A user's text is only ever in blocks of HTML, inside which
 * Markdown means nothing, and there in code elements, which GitHub leaves free of links and emoji.
 */
export function stepSummary(report: Report): string {
  const lines = (texts: string[]) => h('pre', null, h('code', null, texts.join('\n')));
  const blocks = [
    ...report.inconclusive.map((reason) => lines([plainText(reason)])),
    ...report.subjects.flatMap((subject) => {
      const notes = [...warningsOf(report, subject), ...reachLines(subject)].map(plainText);
      return [subjectTable(report, subject), ...(notes.length > 0 ? [lines(notes)] : [])];
    }),
    ...report.failures.map((failure) => lines([describeFailure(failure)])),
  ].map((block) => renderToString(block));
  let bytes = 0;
  const fitting = blocks.filter((block) => {
    const fits = bytes + Buffer.byteLength(block) <= SUMMARY_BYTES_MAX;
    if (fits) bytes += Buffer.byteLength(block);
    return fits;
  });
  const cut = blocks.length - fitting.length;
  const parts = [
    `## lockcheck: ${report.verdict}${narrowedNote(report) ? ' (narrowed)' : ''}`,
    renderToString(element('p', '', element('code', '', factsOf(report)))),
    ...fitting,
    ...(cut > 0 ? [`Left out for size: ${counted(cut, 'section')}. The log has everything.`] : []),
  ];
  return `\n${parts.join('\n\n')}\n\n`;
}
