import { counted, plainText } from '../plumbing/text.js';
import type { AuditReport, BlindSpot, FieldVerdict, Share, Totals } from './audit-report.js';
import { WATCHED_TICKS } from './time-blind-spots.js';

const PROBLEMS_SHOWN_MAX = 20;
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
  const commandShare = { passed: effects.filter(Boolean).length, of: effects.length };
  return [
    ...rows.map(([label, own, other]) => label.padEnd(width) + own.padEnd(SHARE_WIDTH) + other),
    '',
    `${describeShare(commandShare)} command types change the outcome of some scenario.`,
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

/** The fields under each delay, the longest first. */
function describeBlindSpots(mode: string, blindSpots: readonly BlindSpot[]): string[] {
  const delays = new Set(blindSpots.map(({ ticksUntilNoticed }) => ticksUntilNoticed));
  const rows = [...delays].flatMap((ticks) => {
    const label = ticks === null ? `over ${WATCHED_TICKS} ticks` : counted(ticks, 'tick');
    const lines = byFragment(
      blindSpots
        .filter((one) => one.ticksUntilNoticed === ticks)
        .map(({ name, hashedElsewhere }) => ({
          name: hashedElsewhere ? `${name} (on some kinds)` : name,
        })),
    );
    return lines.map((line, index) => (index === 0 ? label : '').padEnd(DELAY_WIDTH) + line);
  });
  const count = counted(blindSpots.length, 'field');
  return section(
    `The hash (${mode}) leaves out ${count} on which play depends. It noticed a change after:`,
    rows,
  );
}

export function describeAudit(report: AuditReport): string {
  const { subject, seed, runs, problems, commands } = report;
  const fieldsThat = (test: (field: FieldVerdict) => boolean) =>
    byFragment(report.fields.filter(test));
  const unshown = problems.length - PROBLEMS_SHOWN_MAX;
  return [
    `Field audit of ${subject}: seed ${seed}, ${counted(runs, 'scenario')}`,
    '',
    ...describeTotals(report),
    ...Object.entries(report.blindSpots).flatMap(([mode, own]) => describeBlindSpots(mode, own)),
    ...section(
      'Never left their default:',
      fieldsThat((one) => one.reached && !one.leavesDefault),
    ),
    ...section(
      'Not seen to change another field (outputs such as scores belong here):',
      fieldsThat((one) => one.reached && one.simulation && !one.changes),
    ),
    ...section('Notes:', report.notes),
    ...section(
      'Not reached on every kind (try more --runs):',
      fieldsThat((one) => !one.reached),
    ),
    ...section(
      'Command types that changed no outcome (try more --runs):',
      Object.keys(commands).filter((type) => !commands[type]),
    ),
    ...section('Problems:', [
      ...problems.slice(0, PROBLEMS_SHOWN_MAX),
      ...(unshown > 0 ? [`and ${unshown} more, which --json lists.`] : []),
    ]),
    '',
    `Verdict: ${report.verdict}`,
  ]
    .map(plainText)
    .join('\n');
}
