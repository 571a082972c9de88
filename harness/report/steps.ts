// What was done to the peers in a failing case, for the terminal's list and the page's timeline.
import type { NetworkFault, NetworkFaultName } from '../contract/session.js';
import type { CaseData } from '../corpus/case-schema.js';
import { counted, inlineJson } from '../plumbing/text.js';
import type { ReportedFailure } from '../run/report-schema.js';
import type { TimelineEvent } from './html/viewer/failure-view.js';

type Event = ReportedFailure['events'][number];

const STEPS_SHOWN_MAX = 30;

export interface Step extends Omit<TimelineEvent, 'stop'> {
  /** Given for what happened in play, and is not written in the case. */
  event?: Event;
}

export function faultText({ type, peer, to, ticks = 1, by = 0, every }: NetworkFault): string {
  const span = `for ${counted(ticks, 'tick')}${every ? `, on one in ${every}` : ''}`;
  const messages =
    to === undefined ? `to and from peer ${peer}` : `from peer ${peer} to peer ${to}`;
  const news = by > 0 ? `; the other end hears ${counted(by, 'tick')} later` : '';
  const late = counted(by, 'tick');
  const texts: Record<NetworkFaultName, string> = {
    delay: `messages ${messages} are ${late} late, ${span}`,
    reorder: `messages ${messages} are ${late} late and can be overtaken, ${span}`,
    duplicate: `messages ${messages} arrive again ${late} later, ${span}`,
    loss: `messages ${messages} are lost, ${span}`,
    pause: `peer ${peer} gets no calls, ${span}`,
    disconnect: `peer ${peer} is cut off${to === undefined ? '' : ` from peer ${to}`} ${span}${news}`,
    'late-join': `peer ${peer} joins on tick ${ticks + 1}`,
    restart: `peer ${peer} is gone ${span}, and then created anew${news}`,
    leave: `peer ${peer} is gone for good${news}`,
  };
  return `${type}: ${texts[type]}`;
}

function eventText({ peer, action, kind }: Event): string {
  if (kind === 'command') return `${action}  (added by the property)`;
  if (kind === 'fault') return `fault on peer ${peer}: ${action}`;
  if (kind === 'detection') return `peer ${peer} detects: ${action}`;
  if (kind === 'repair') return `peer ${peer} recovers by ${action}`;
  return `peer ${peer}: ${action}${/^(?:snapshot|restore)$| /.test(action) ? '' : '()'}`;
}

function categoryOf({ kind, action }: Event): Step['category'] {
  if (kind) return `${kind}s`;
  if (action === 'snapshot') return 'snapshots';
  if (action === 'restore' || action.startsWith('rollback ')) return 'restores';
  return /repair/i.test(action) ? 'repairs' : 'calls';
}

function commandSteps(commands: CaseData['commands'] = [], prefix = ''): Step[] {
  return commands.map(({ tick, peer, type, args, fault }) => {
    const given = args === undefined ? type : `${type} ${inlineJson(args)}`;
    const text = `${prefix}${peer === undefined ? '' : `peer ${peer}: `}${given}`;
    if (!fault) return { tick, category: 'commands', text };
    return { tick, category: 'faults', text: `${text}  (${fault} by the faulty peer)` };
  });
}

/** The matches that the second peer plays first. */
export function historyLines({ history = [] }: CaseData): string[] {
  return history.flatMap(({ commands, localCommands, ticks }) => [
    `earlier match on peer 1, ${counted(ticks, 'tick')}`,
    ...[...commandSteps(commands), ...commandSteps(localCommands, 'local: ')]
      .sort((a, b) => a.tick - b.tick)
      .map(({ tick, text }) => `  tick ${tick}: ${text}`),
  ]);
}

/** Those of the match itself, in tick order. */
export function stepsOf(data: CaseData, events: Event[]): Step[] {
  const asFault = (step: Omit<Step, 'category'>): Step => ({ ...step, category: 'faults' });
  const played = events.map((event, index): Step => {
    // A new simulation starts on tick 0, but belongs where the snapshot is restored into it.
    const later = !event.kind && event.action.startsWith('new ') ? events.slice(index) : [];
    const { tick } = later.find(({ action }) => action === 'restore') ?? event;
    return { tick, category: categoryOf(event), text: eventText(event), event };
  });
  return [
    ...(data.network ?? []).map((fault) => asFault({ tick: fault.tick, text: faultText(fault) })),
    ...commandSteps(data.commands),
    ...commandSteps(data.localCommands, 'peer 1 only: '),
    ...commandSteps(data.faults, 'fault: ').map(asFault),
    ...played,
  ].sort((a, b) => a.tick - b.tick);
}

/** A property's own calls come last, in the order in which it made them. */
export function stepLines({ caseData, events }: ReportedFailure): string[] {
  const timed = stepsOf(
    caseData,
    events.filter(({ kind }) => kind),
  );
  const lines = [
    ...historyLines(caseData),
    ...timed.map(({ tick, text }) => `tick ${tick}: ${text}`),
  ];
  const hidden = lines.length - STEPS_SHOWN_MAX;
  const shown = hidden > 1 ? [...lines.slice(0, STEPS_SHOWN_MAX), `and ${hidden} more`] : lines;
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
