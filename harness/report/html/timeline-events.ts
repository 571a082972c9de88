import type { CaseData } from '../../corpus/case-schema.js';
import { counted, inlineJson } from '../../plumbing/text.js';
import type { ReportedFailure } from '../../run/report-schema.js';
import { clipped } from './clipped.js';
import type { TimelineEvent } from './reel.js';

function commandEvents(commands: CaseData['commands'], lane: TimelineEvent['lane'], prefix = '') {
  return commands.map(({ tick, type, args, fault }): TimelineEvent => {
    const text = `${prefix}${type}${args === undefined ? '' : ` ${inlineJson(args)}`}`;
    if (fault) return { tick, lane: 'faults', text: `${fault} by the faulty peer: ${text}` };
    return { tick, lane, text };
  });
}

function laneOf(action: string): TimelineEvent['lane'] {
  if (/^(snapshot$|restore$|new )/.test(action)) return 'snapshots';
  return /repair/i.test(action) ? 'repairs' : 'calls';
}

/** A new simulation starts on tick 0, but belongs where the snapshot is restored into it. */
function callEvents(events: ReportedFailure['events']): TimelineEvent[] {
  return events.map(({ tick, peer, action }, index) => {
    const restore =
      action.startsWith('new ') && events.slice(index).find((next) => next.action === 'restore');
    return {
      tick: restore ? restore.tick : tick,
      lane: laneOf(action),
      text: `peer ${peer}: ${action}`,
    };
  });
}

/** All that was done to the peers, in tick order. */
export function timelineEvents({ caseData, events }: ReportedFailure): TimelineEvent[] {
  const earlier = (caseData.history ?? []).flatMap(({ commands, localCommands = [], ticks }) => [
    `earlier match on peer 1, ${counted(ticks, 'tick')}`,
    ...[
      ...commandEvents(commands, 'commands'),
      ...commandEvents(localCommands, 'commands', 'local: '),
    ].map(({ tick, text }) => `earlier match, tick ${tick}: ${text}`),
  ]);
  return [
    ...earlier.map((text): TimelineEvent => ({ tick: 0, lane: 'commands', text })),
    ...commandEvents(caseData.commands, 'commands'),
    ...commandEvents(caseData.localCommands ?? [], 'commands', 'peer 1 only: '),
    ...commandEvents(caseData.faults ?? [], 'faults', 'fault: '),
    ...callEvents(events),
  ]
    .map((event) => ({ ...event, text: clipped(event.text) }))
    .sort((a, b) => a.tick - b.tick);
}
