import { counted, plainText } from '../plumbing/text.js';
import type { AuditReport, BlindSpot, FieldVerdict, Share, Totals } from './audit-report.js';
import { WATCHED_TICKS } from './time-blind-spots.js';

/** With the table, this many of each keep the summary on one screen. */
const [PROBLEMS_SHOWN_MAX, BLIND_SPOTS_SHOWN_MAX] = [10, 3];
const SHARE_WIDTH = 20;
const DELAY_WIDTH = 15;

function describeShare({ passed, of }: Share): string {
  const percent = passed < of ? ` (${Math.floor((100 * passed) / of)}%)` : '';
  return `${passed} of ${of}${percent}`;
}

function describeTotals({ totals, otherTotals, commands }: AuditReport): string[] {
  const row = (label: string, pick: (of: Totals) => Share) => [
    label,
    describeShare(pick(totals)),
    describeShare(pick(otherTotals)),
  ];
  const effects = Object.values(commands);
  const rows = [
    ['', 'Fields', 'Tags, flags, world state'],
    row('Survive a snapshot', (of) => of.surviveSnapshot),
    row("Move the harness's digest", (of) => of.moveDigest),
    ...Object.keys(totals.moveHash).map((mode) =>
      row(`Move the hash (${mode})`, (of) => of.moveHash[mode]),
    ),
    row('Leave their default in play', (of) => of.leaveDefault),
    row('Later change another field', (of) => of.changeAnother),
  ];
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  const share = describeShare({ passed: effects.filter(Boolean).length, of: effects.length });
  const commandLine = `${share} command types change the outcome of some scenario.`;
  return [
    ...rows.map(([label, own, other]) => label.padEnd(width) + own.padEnd(SHARE_WIDTH) + other),
    ...(effects.length > 0 ? [commandLine] : []),
  ];
}

/** One line for each fragment. */
function byFragment(fields: readonly { name: string }[]): string[] {
  const members = new Map<string, string[]>();
  for (const { name } of fields) {
    const [fragment, ...field] = name.split('.');
    members.set(fragment, [...(members.get(fragment) ?? []), ...field]);
  }
  return [...members].map(([fragment, own]) =>
    own.length ? `${fragment}: ${own.join(', ')}` : fragment,
  );
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];
}

const delayOf = (ticks: number | null) =>
  ticks === null ? `over ${WATCHED_TICKS} ticks` : counted(ticks, 'tick');

/** One line for each, the worst first. */
function describeBlindSpots(mode: string, all: readonly BlindSpot[], countMax: number): string[] {
  const rows = all.slice(0, countMax).map((one) => {
    const name = one.hashedElsewhere ? `${one.name} (on some kinds)` : one.name;
    const spread = counted(one.fieldsChanged, 'other field');
    return `${delayOf(one.ticksUntilNoticed).padEnd(DELAY_WIDTH)}${name}, which changed ${spread}`;
  });
  const count = counted(all.length, 'field');
  const which = rows.length < all.length ? 'The worst went' : 'They went';
  const title = `The hash (${mode}) leaves out ${count} on which play depends. ${which} unnoticed for:`;
  return rows.length > 0 ? [title, ...rows.map((row) => `  ${row}`)] : [];
}

/** @param hasLists Whether to list all that is cut short or only counted otherwise. */
export function describeAudit(report: AuditReport, hasLists: boolean): string {
  const { subject, seed, runs, problems, commands, notes } = report;
  const fieldsThat = (test: (field: FieldVerdict) => boolean) =>
    byFragment(report.fields.filter(test));
  const some = (lines: string[]) =>
    hasLists || lines.length <= PROBLEMS_SHOWN_MAX
      ? lines
      : [...lines.slice(0, PROBLEMS_SHOWN_MAX), `and ${lines.length - PROBLEMS_SHOWN_MAX} more`];
  const unmoved = fieldsThat((one) => one.reached && !one.leavesDefault);
  const unread = fieldsThat((one) => one.reached && one.simulation && !one.changes);
  const unreached = fieldsThat((one) => !one.reached);
  const idle = Object.keys(commands).filter((type) => !commands[type]);
  const lists = [
    ...section('Never left their default:', unmoved),
    ...section('Not seen to change another field (outputs such as scores belong here):', unread),
    ...section('Notes:', notes),
  ];
  const notesHint = notes.length > 0 ? `, and ${counted(notes.length, 'note')}` : '';
  return [
    `Field audit of ${subject}: seed ${seed}, ${counted(runs, 'scenario')}`,
    ...describeTotals(report),
    ...Object.entries(report.blindSpots).flatMap(([mode, own]) =>
      describeBlindSpots(mode, own, hasLists ? Infinity : BLIND_SPOTS_SHOWN_MAX),
    ),
    ...(hasLists ? lists : []),
    ...section('Not reached on every kind (try more --runs):', some(unreached)),
    ...section('Command types that changed no outcome (try more --runs):', some(idle)),
    ...section('Problems:', some(problems)),
    '',
    ...(hasLists ? [] : [`Add --lists to see the fields behind these counts${notesHint}.`]),
    `Verdict: ${report.verdict}`,
  ]
    .map(plainText)
    .join('\n');
}
