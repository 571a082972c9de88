import type { CaseData } from '../corpus/case-schema.js';
import { remediesOf } from '../differences/table.js';
import type { Kind } from '../play/failure.js';
import { counted, inlineJson, plainText, shellWord } from '../plumbing/text.js';
import type { ReportedFailure } from '../run/report-schema.js';
import { faultText, needsOf } from './describe-session.js';
import { listed } from './reach.js';

type Row = readonly [label: string, text: string];

const MEANINGS: Record<Kind, string> = {
  desync: 'state differs',
  'hash-only': 'the hashes differ, and state does not',
  'blind-spot': 'a fault changed state, and the hashes still agree',
  'no-convergence': 'the peers differ after repair',
  stuck: 'a peer makes no progress',
  crash: 'the simulation threw or died',
  hang: 'a call did not return',
  flaky: 'it comes and goes',
};

/** Where only a message tells what is wrong, the peers' states may well be equal. */
const MEANINGS_OF_MESSAGE: Partial<Record<Kind, string>> = {
  desync: 'a check failed',
  'hash-only': 'a check failed',
  'blind-spot': 'a check failed',
  'no-convergence': 'recovery from a fault went wrong',
};

const STEPS_SHOWN_MAX = 30;
const CHANGES_SHOWN_MAX = 8;
const LINE_LENGTH_MAX = 400;

/** A native program's place may lack a column, or a line too. */
const placeText = ({ file, line, column }: NonNullable<ReportedFailure['thrownAt']>) =>
  [file, line, column].filter(Boolean).join(':');
const labelled = (label: string, texts: string[]) =>
  texts.map((text, index): Row => [index === 0 ? label : '', text]);

/** The line that replays the case, safe to paste into a POSIX shell. */
export function replayLine(casePath: string): string {
  const path = casePath.startsWith('-') ? `./${casePath}` : casePath;
  return `npx lockcheck replay ${shellWord(path)}`;
}

/** Whether a property or the simulation reported it, with no two values that differ. */
export function isReportedOnly({ kind, message, values, path }: ReportedFailure): boolean {
  return (
    kind in MEANINGS_OF_MESSAGE && message !== undefined && values.length === 0 && path === null
  );
}

export function failureHeadline(failure: ReportedFailure): string {
  const { subject, property, kind, tick, unmet, caseData } = failure;
  if (unmet && caseData.expect === 'fail') {
    return plainText(
      `${subject}: a stored ${caseData.property} case does not meet its expectation`,
    );
  }
  if (failure.recording && kind === 'desync')
    return plainText(`${subject}: ${failure.recording} does not play as recorded on tick ${tick}`);
  const isUnsettled =
    kind === 'no-convergence' && failure.peers && !caseData.faults && !caseData.plan;
  const meaning = isUnsettled
    ? 'the peers differ after the network has healed'
    : (isReportedOnly(failure) ? MEANINGS_OF_MESSAGE : MEANINGS)[kind];
  const place = failure.position === undefined ? '' : `, at position ${failure.position}`;
  return plainText(`${subject}: ${property} failed on tick ${tick}${place} (${kind}: ${meaning})`);
}

export function eventText({ peer, action, kind }: ReportedFailure['events'][number]): string {
  if (kind === 'command') return `${action}  (added by the property)`;
  if (kind === 'fault') return `fault on peer ${peer}: ${action}`;
  if (kind === 'detection') return `peer ${peer} detects: ${action}`;
  if (kind === 'repair') return `peer ${peer} recovers by ${action}`;
  return `peer ${peer}: ${action}${/^(?:snapshot|restore)$| /.test(action) ? '' : '()'}`;
}

function commandText({ peer, type, args, fault }: CaseData['commands'][number]): string {
  const given = args === undefined ? type : `${type} ${inlineJson(args)}`;
  const text = peer === undefined ? given : `peer ${peer}: ${given}`;
  return fault ? `${text}  (${fault} by the faulty peer)` : text;
}

function stepsOf({ caseData, events }: ReportedFailure): string[] {
  const timed = (commands: CaseData['commands'] = [], prefix = '') =>
    commands.map((command) => ({ tick: command.tick, text: `${prefix}${commandText(command)}` }));
  const own = [
    ...(caseData.network ?? []).map((fault) => ({ tick: fault.tick, text: faultText(fault) })),
    ...timed(caseData.commands),
    ...timed(caseData.localCommands, 'peer 1 only: '),
    ...timed(caseData.faults, 'fault: '),
    ...events
      .filter(({ kind }) => kind)
      .map((event) => ({ tick: event.tick, text: eventText(event) })),
  ].sort((a, b) => a.tick - b.tick);
  const steps = [
    ...(caseData.history ?? []).flatMap(({ commands, localCommands, ticks }) => [
      `earlier match on peer 1, ${counted(ticks, 'tick')}`,
      ...[...timed(commands), ...timed(localCommands, 'local: ')]
        .sort((a, b) => a.tick - b.tick)
        .map(({ tick, text }) => `  tick ${tick}: ${text}`),
    ]),
    ...own.map(({ tick, text }) => `tick ${tick}: ${text}`),
  ];
  const hidden = steps.length - STEPS_SHOWN_MAX;
  const shown = hidden > 1 ? [...steps.slice(0, STEPS_SHOWN_MAX), `and ${hidden} more`] : steps;
  const actions = events
    .filter(({ kind }) => !kind)
    .map((event) => {
      if (event.action.startsWith('new ')) return eventText(event);
      return `${eventText(event)} ${event.action.startsWith('rollback ') ? 'after' : 'at'} tick ${event.tick}`;
    });
  return [
    ...(shown.length > 0 ? shown : ['none']),
    ...(actions.length > 0 ? [`then ${actions.join('; ')}`] : []),
  ];
}

function settingsOf(data: CaseData): string {
  const {
    mode,
    defect,
    requires,
    seed,
    setup,
    environment,
    frames,
    delays,
    plan,
    inputs,
    localPlayers,
  } = data;
  const engine = requires?.engine;
  const settings = {
    against: data.against,
    mode,
    defect,
    engine,
    seed,
    plan,
    ...environment,
    localPlayers,
    frames,
    delays,
    inputs,
    setup,
  };
  return Object.entries(settings)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name} ${inlineJson(value)}`))
    .join(', ');
}

/** The rows of a failure that needs another engine. */
function engineRows({ engine }: ReportedFailure): Row[] {
  if (!engine) return [];
  const { first, needed, calls } = engine;
  return [
    ['engine', `needs ${needed}: it does not show when both peers run on ${first}`],
    ...calls.flatMap((found): Row[] => [
      ['engine call', `${placeText(found)} ${found.call}`],
      [`on ${first}`, found.results[0]],
      [`on ${needed}`, found.results[1]],
    ]),
  ];
}

function blindSpotRemedy({ kind, path, otherPaths }: ReportedFailure): string[] {
  if (kind !== 'blind-spot' || path === null) return [];
  const cancelling =
    'If hash() reads all of these, their changes cancel out in it. Use a hash that mixes its input, such as xxHash.';
  return [
    'Make hash() read this value, or list it under unhashed.',
    ...(otherPaths.length > 0 ? [cancelling] : []),
  ];
}

/** The explanation, as labelled lines. A line with no label continues the one before. */
export function rowsOf(failure: ReportedFailure): Row[] {
  const { path, values, differences, hashNoticedTick, thrownAt, otherPaths } = failure;
  const noticed = hashNoticedTick === null ? 'never noticed' : `noticed on tick ${hashNoticedTick}`;
  const isOpen = failure.unexplained || failure.kind === 'flaky';
  const { against } = failure.caseData;
  const sideText = (side: string) =>
    against && !failure.caseData.peers
      ? side.replace('peer 0', 'before').replace('peer 1', 'now')
      : side;
  const unblamed = isOpen ? 'none blamed: the cause was not established' : 'none needed';
  return [
    ...labelled('stored case', failure.unmet ? [failure.unmet] : []),
    ...labelled('recording', failure.recording ? [failure.recording] : []),
    ...labelled('message', failure.message?.split('\n') ?? []),
    ...labelled('thrown at', thrownAt ? [placeText(thrownAt)] : []),
    ...labelled('path', path === null ? [] : [path]),
    ...values.map(
      ({ side, text, bits }): Row => [sideText(side), bits ? `${text}  (${bits})` : text],
    ),
    ...labelled('also', otherPaths.length > 0 ? [otherPaths.join(', ')] : []),
    ...labelled(
      'system',
      (isReportedOnly(failure) || failure.kind === 'stuck') && failure.system === 'step'
        ? []
        : [failure.system],
    ),
    ...labelled(
      'changed',
      failure.changed?.length ? [listed(failure.changed, CHANGES_SHOWN_MAX)] : [],
    ),
    ...labelled('hash', hashNoticedTick === undefined ? [] : [noticed]),
    failure.peers
      ? ['needs', needsOf(failure)]
      : ['differences', differences.join(', ') || unblamed],
    ...Object.entries(failure.ownDifferences ?? {}).map(
      ([name, text]): Row => ['', `${name}: ${text}`],
    ),
    ...engineRows(failure),
    ...labelled(
      'call site',
      failure.callSites.map((site) => `${placeText(site)} (${site.builtIn})`),
    ),
    ...labelled(
      'variable',
      (failure.variables ?? []).map(({ name, file, line }) => `${file}:${line} (${name})`),
    ),
    ...labelled(
      'remedy',
      differences.flatMap((difference) =>
        remediesOf(difference, failure.callSites, failure.native),
      ),
    ),
    ...labelled('remedy', blindSpotRemedy(failure)),
    ['settings', settingsOf(failure.caseData)],
    ...labelled('commands', stepsOf(failure)),
    ...labelled(
      'shrinking',
      failure.search?.isUnfinished
        ? ['was not finished. `lockcheck shrink` goes on with the case.']
        : [],
    ),
  ];
}

/** The lines under a failure's headline. They are safe for a terminal and for a CI log. */
export function failureDetails(failure: ReportedFailure): string[] {
  const cut = (text: string) =>
    text.length > LINE_LENGTH_MAX
      ? `${text.slice(0, LINE_LENGTH_MAX)}… (cut here: the JSON report has all of it)`
      : text;
  const rows = [
    ...rowsOf(failure).map(([label, text]): Row => [label, cut(text)]),
    ...labelled('replay', failure.case === null ? [] : [replayLine(failure.case)]),
  ];
  const width = Math.max(...rows.map(([label]) => label.length));
  return rows.map(([label, text]) => plainText(`  ${label.padEnd(width)}  ${text}`));
}

export function describeFailure(failure: ReportedFailure): string {
  return [failureHeadline(failure), ...failureDetails(failure)].join('\n');
}
