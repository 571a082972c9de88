import type { Checkpoint } from '../log/record.js';
import type { RejoinCause, ShellEvent } from '../replica/shell-data.js';

export type Recovery = 'resync' | 'repair' | `rejoin:${RejoinCause}`;

export function describeRecovery(recovery: Recovery): string {
  if (recovery === 'repair') return 'a repair of its tiles';
  if (recovery === 'resync') return 'a resync of its digest';
  return `a rejoin (${recovery.replace('rejoin:', '').replaceAll('-', ' ')})`;
}

/** An entry in the replica's record of faults and of what followed them. */
export type Incident =
  { kind: 'struck' | 'checked'; seq: number } | { kind: 'recovered'; recovery: Recovery };

export function incidentOf(event: ShellEvent): Incident | undefined {
  const { kind } = event;
  if (kind === 'checked') return { kind, seq: event.check.seq };
  if (kind === 'rejoin') return { kind: 'recovered', recovery: `rejoin:${event.cause}` };
  if (kind === 'repair' || kind === 'resync') return { kind: 'recovered', recovery: kind };
  return undefined;
}

/** Why the event means that the replica has left the authority's course, if it does. */
export function alarmOf(event: ShellEvent): string | undefined {
  if (event.kind === 'rejoin') return `the replica had to rejoin: ${event.cause}`;
  if (event.kind === 'join-refused' && event.reason !== 'page-tiles-mismatch') {
    return `the joiner refused its stream: ${event.reason}`;
  }
  if (event.kind !== 'checked' || event.check.matched) return undefined;
  const { seq, expected, actual } = event.check;
  const parts = Object.keys(expected) as (keyof Checkpoint)[];
  const differing = parts.filter((part) => expected[part] !== actual[part]);
  return `the checkpoint at record ${seq} differs in ${differing.join(' and ')}`;
}
