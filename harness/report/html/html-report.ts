import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { type ComponentChildren, h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { CapturedStates } from '../../diagnose/capture-states.js';
import { grouped } from '../../plumbing/text.js';
import type { Report, ReportedFailure, SubjectReport } from '../../run/report-schema.js';
import { type Check, checksOf, factsOf } from '../checks-of.js';
import { reachLines, warningsOf } from '../reach.js';
import { clipped, element } from './element.js';
import { failureSection } from './failure-section.js';
import { STYLES } from './styles.js';

const FAILURES_MAX = 100;
const BADGES = { pass: 'passed', fail: 'failed', inconclusive: 'skipped' };

/** In a checkout, esbuild finds main.ts under this name. */
const SCRIPT_ENTRY = fileURLToPath(new URL('./viewer/main.js', import.meta.url));

async function bundleScript(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [SCRIPT_ENTRY],
    bundle: true,
    minify: true,
    write: false,
    // The settings of the project that has installed lockcheck are not for this script.
    tsconfigRaw: {},
    logLevel: 'silent',
  });
  return outputFiles[0].text;
}

const verbatim = (tag: string, __html: string) => h(tag, { dangerouslySetInnerHTML: { __html } });

function head({ verdict, subjects }: Report, script: string) {
  const digest = createHash('sha256').update(script).digest('base64');
  // The browser itself then refuses any request, and any script but this one.
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${digest}'`;
  return element(
    'head',
    '',
    h('meta', { charset: 'utf-8' }),
    h('meta', { 'http-equiv': 'Content-Security-Policy', content: policy }),
    h('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    h('link', { rel: 'icon', href: 'data:,' }),
    element('title', '', `${verdict}: lockcheck ${subjects.map(({ name }) => name).join(', ')}`),
    verbatim('style', STYLES),
  );
}

/**
 * A report as one page that needs no other file. All but the slider and the folds work without scripts.
 *
 * @param captures A failure that has none gets its explanation alone.
 */
export async function htmlReport(
  report: Report,
  captures: ReadonlyMap<ReportedFailure, CapturedStates>,
): Promise<string> {
  const { verdict, failures, subjects, inconclusive } = report;
  const script = await bundleScript();
  const body = element(
    'body',
    '',
    element(
      'header',
      '',
      element('h1', '', 'lockcheck ', element('span', `badge ${BADGES[verdict]}`, verdict)),
      element('p', '', factsOf(report)),
    ),
    inconclusive.map((reason) => element('p', 'note', reason)),
    failures
      .slice(0, FAILURES_MAX)
      .map((failure) => failureSection(failure, captures.get(failure))),
    failures.length > FAILURES_MAX &&
      element('p', 'note', `${failures.length - FAILURES_MAX} more failures are left out.`),
    subjects.map((subject) => subjectSection(report, subject)),
    verbatim('script', script),
  );
  return `<!doctype html>\n${renderToString(element('html', { lang: 'en' }, head(report, script), body))}\n`;
}

type Cell = ComponentChildren;

const ROWS_MAX = 500;

const MEANINGS = {
  uncompared:
    'The search explores on one peer, and compares only its most promising scenarios on two. Those "left uncompared" did not fit the budget; a longer run compares more.',
  differences:
    'A difference is a way in which the second peer\'s machine was made unlike the first. It is "met" when the game uses what it changes, and "not seen" if the game was never seen to. Neither is a fault.',
  faults:
    'A fault is a desync that lockcheck caused on purpose, to see the game notice and repair it. An "ineffective" one changed no state, so it tested nothing. A known blind spot is state that you listed as unhashed.',
  probes: 'A probe is a situation that the game names with peer.reached().',
};

const badge = (status: Check['status'], text: string = status) =>
  element('span', `badge ${status}`, text);

function cell(value: Cell) {
  if (typeof value === 'number') return element('td', 'number', grouped(value));
  return element('td', '', typeof value === 'string' ? clipped(value) : value);
}

/** @param meaning Explains the table's words to a reader who has not read the manual. */
function table(headings: string[], rows: Cell[][], meaning?: string | false) {
  if (rows.length === 0) return null;
  const head = headings.map((heading, column) =>
    element('th', typeof rows[0][column] === 'number' ? 'number' : '', heading),
  );
  const body = rows.slice(0, ROWS_MAX).map((row) => element('tr', '', row.map(cell)));
  const listing = element(
    'div',
    { class: 'listing', tabindex: 0, role: 'group', 'aria-label': headings[0] },
    element('table', '', element('thead', '', element('tr', '', head)), element('tbody', '', body)),
    rows.length > ROWS_MAX && element('p', 'note', `${rows.length - ROWS_MAX} more are left out.`),
  );
  return element('div', 'table', listing, meaning && element('p', 'meaning', meaning));
}

function checkRows(checks: Check[]): Cell[][] {
  return checks.map(({ name, status, detail }) => [name, badge(status), detail]);
}

function differenceRows({ differences }: SubjectReport): Cell[][] {
  return Object.entries(differences).map(([name, { scenarios, met }]) => [
    name,
    scenarios,
    met > 0 ? met : element('span', 'quiet', 'not seen'),
  ]);
}

/** Those that were never reached come first. */
function probeRows({ declaredProbes, probes }: SubjectReport): Cell[][] {
  const unreached = declaredProbes.filter((name) => !Object.hasOwn(probes, name));
  return [...unreached.map((name) => [name, badge('skipped', 'never')]), ...Object.entries(probes)];
}

function faultRows({
  faults: { repaired, ineffective, knownBlindSpots, noticed },
}: SubjectReport): Cell[][] {
  if (noticed + repaired + ineffective + knownBlindSpots === 0) return [];
  return [
    noticed > 0 ? ['noticed by the hash', noticed] : ['repaired', repaired],
    ['ineffective', ineffective],
    ['in a known blind spot', knownBlindSpots],
  ];
}

function blindSpotRows({ blindSpots }: SubjectReport): Cell[][] {
  return Object.entries(blindSpots)
    .sort(([, a], [, b]) => b.faults - a.faults)
    .map(([pattern, { faults, noticed, ticksUntilNoticedSum }]) => [
      pattern,
      faults,
      noticed,
      noticed > 0 ? Math.round(ticksUntilNoticedSum / noticed) : '',
    ]);
}

/** What was checked of one subject, and what the scenarios exercised. */
function subjectSection(report: Report, subject: SubjectReport) {
  const { properties, cases } = checksOf(report, subject);
  const passedLast = cases.toSorted((a, b) => +(a.status === 'passed') - +(b.status === 'passed'));
  return element(
    'section',
    'subject',
    element('h2', '', clipped(subject.name)),
    warningsOf(report, subject).map((text) => element('p', 'note', clipped(text))),
    table(['Property', 'Status', 'Detail'], checkRows(properties)),
    table(
      ['How far it looked'],
      reachLines(subject).map((line) => [line]),
      subject.reach.uncompared > 0 && MEANINGS.uncompared,
    ),
    table(['Stored case', 'Status', 'Detail'], checkRows(passedLast)),
    element(
      'div',
      'coverage',
      table(['Difference', 'Scenarios', 'Met in'], differenceRows(subject), MEANINGS.differences),
      // A replay does not set out to reach the probes.
      properties.length > 0 && table(['Probe', 'Reached'], probeRows(subject), MEANINGS.probes),
      table(['Fault outcome', 'Faults'], faultRows(subject), MEANINGS.faults),
    ),
    table(
      ['Known blind spot', 'Faults', 'Noticed later', 'Mean ticks until then'],
      blindSpotRows(subject),
    ),
  );
}
