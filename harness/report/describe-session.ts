// What reports say of sessions, in the same words for every output.
import type { NetworkFault, NetworkFaultName } from '../contract/session.js';
import { counted, grouped } from '../plumbing/text.js';
import type { ReportedFailure, SubjectReport } from '../run/report-schema.js';

/** What a fault hits, where that is not messages. */
const HIT: Partial<Record<string, string>> = {
  pause: 'tick',
  disconnect: 'link',
  'late-join': 'peer',
  restart: 'peer',
  leave: 'peer',
} satisfies Partial<Record<NetworkFaultName, string>>;

const inWords = new Intl.ListFormat('en-GB');

/** Such as "3 peers, delay and leave". */
export function needsOf({
  peers = 2,
  differences,
  unexplained,
  caseData,
}: ReportedFailure): string {
  if (unexplained) return `not established; its case has ${peers} peers`;
  const most = Math.max(0, ...(caseData.delays ?? []));
  const latency = most > 0 ? [`a latency of ${most + 1} ticks`] : [];
  const fault = caseData.network ? [] : ['no network fault'];
  return inWords.format([`${peers} peers`, ...differences, ...latency, ...fault]);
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

export function sessionLines({ positionsCompared, networkHits }: SubjectReport): string[] {
  const hits = Object.entries(networkHits)
    .filter(([, count]) => count > 0)
    .map(([type, count]) => `${type} ${counted(count, HIT[type] ?? 'message')}`);
  return [
    ...(positionsCompared > 0 ? [`positions compared: ${grouped(positionsCompared)}`] : []),
    ...(hits.length > 0 ? [`network faults hit: ${hits.join(', ')}`] : []),
  ];
}
