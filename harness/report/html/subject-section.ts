import type { ComponentChildren } from 'preact';
import type { Report, SubjectReport } from '../../run/report-schema.js';
import { type Check, checksOf } from '../checks-of.js';
import { clipped } from './clipped.js';
import { element } from './element.js';

type Cell = ComponentChildren;

const ROWS_MAX = 500;

const badge = (status: Check['status'], text: string = status) =>
  element('span', `badge ${status}`, text);

function cell(value: Cell) {
  if (typeof value === 'number') return element('td', 'number', value.toLocaleString('en-US'));
  return element('td', '', typeof value === 'string' ? clipped(value) : value);
}

function table(headings: string[], rows: Cell[][]) {
  if (rows.length === 0) return null;
  const head = headings.map((heading, column) =>
    element('th', typeof rows[0][column] === 'number' ? 'number' : '', heading),
  );
  const body = rows.slice(0, ROWS_MAX).map((row) => element('tr', '', row.map(cell)));
  return element(
    'div',
    'listing',
    element('table', '', element('thead', '', element('tr', '', head)), element('tbody', '', body)),
    rows.length > ROWS_MAX && element('p', 'note', `${rows.length - ROWS_MAX} more are left out.`),
  );
}

function checkRows(checks: Check[]): Cell[][] {
  return checks.map(({ name, status, detail }) => [name, badge(status), detail]);
}

function differenceRows({ differences }: SubjectReport): Cell[][] {
  return Object.entries(differences).map(([name, { scenarios, met }]) => [
    name,
    scenarios,
    met > 0 ? met : badge('skipped', 'not seen'),
  ]);
}

/** Those that were never reached come first. */
function probeRows({ declaredProbes, probes }: SubjectReport): Cell[][] {
  const unreached = declaredProbes.filter((name) => !Object.hasOwn(probes, name));
  return [...unreached.map((name) => [name, badge('skipped', 'never')]), ...Object.entries(probes)];
}

function faultRows({
  faults: { repaired, ineffective, knownBlindSpots },
}: SubjectReport): Cell[][] {
  if (repaired + ineffective + knownBlindSpots === 0) return [];
  return [
    ['repaired', repaired],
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
export function subjectSection(report: Report, subject: SubjectReport) {
  const { properties, cases } = checksOf(report, subject);
  const passedLast = cases.toSorted((a, b) => +(a.status === 'passed') - +(b.status === 'passed'));
  return element(
    'section',
    'subject',
    element('h2', '', clipped(subject.name)),
    table(['Property', 'Status', 'Detail'], checkRows(properties)),
    table(['Stored case', 'Status', 'Detail'], checkRows(passedLast)),
    element(
      'div',
      'coverage',
      table(['Difference', 'Scenarios', 'Met in'], differenceRows(subject)),
      // A replay does not set out to reach the probes.
      properties.length > 0 && table(['Probe', 'Reached'], probeRows(subject)),
      table(['Fault outcome', 'Faults'], faultRows(subject)),
    ),
    table(
      ['Known blind spot', 'Faults', 'Noticed later', 'Mean ticks until then'],
      blindSpotRows(subject),
    ),
  );
}
