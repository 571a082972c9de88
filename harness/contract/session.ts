// A session as data: what a subject declares, the faults of a scenario, and which of those it must survive.

export const NETWORK_FAULTS = [
  'delay',
  'reorder',
  'duplicate',
  'loss',
  'pause',
  'disconnect',
  'late-join',
  'restart',
  'leave',
] as const;

export type NetworkFaultName = (typeof NETWORK_FAULTS)[number];

export const PEERS_MAX = 8;

/** A match between peers that run their own netcode. */
export interface Session {
  /** The fewest and the most, from 2 to 8. A server counts. Default: two. */
  peers?: readonly [number, number];
  /** Peer 0 has no player, never goes away, and is the others' only link. Default: a mesh. */
  server?: boolean;
  /** The types of command that go to the server, and not to a player. */
  serverCommands?: readonly string[];
  /** What the netcode must survive. Default: `delay` and `pause`. */
  network?: readonly NetworkFaultName[];
  /** `snapshot` and `restore` cover the netcode's own state too, and not only the rules'. */
  snapshots?: boolean;
  /** The longest outage. Keep it below the game's own timeout. Default: 60. */
  outageTicks?: number;
  /** The time to recover once the faults have ended. Default: 600. */
  settleTicks?: number;
}

export function sessionOf({ session = {} }: { session?: Session }): Required<Session> {
  const { peers = [2, 2], server = false, serverCommands = [], snapshots = false } = session;
  const { network = ['delay', 'pause'], outageTicks = 60, settleTicks = 600 } = session;
  return { peers, server, serverCommands, network, snapshots, outageTicks, settleTicks };
}

/** A window of ticks in which something is wrong with a peer or its links. */
export interface NetworkFault {
  tick: number;
  type: NetworkFaultName;
  peer: number;
  /** Narrows it to the link from `peer` to this one. */
  to?: number;
  /** How long it lasts. A `leave` has no end. */
  ticks?: number;
  /** How late a message is, or the other end's news of a link that went down. */
  by?: number;
  /** It hits only each nth tick. */
  every?: number;
}

/** What a scenario says of its network. */
export interface NetworkPlan {
  peers?: number;
  network?: readonly NetworkFault[];
  delays: readonly number[];
}

/** Which of its optional numbers each type of fault has. */
export const FAULT_KEYS: Record<NetworkFaultName, readonly ('to' | 'ticks' | 'by' | 'every')[]> = {
  delay: ['to', 'ticks', 'by', 'every'],
  reorder: ['to', 'ticks', 'by', 'every'],
  duplicate: ['to', 'ticks', 'by', 'every'],
  loss: ['to', 'ticks', 'every'],
  pause: ['ticks', 'every'],
  disconnect: ['to', 'ticks', 'by'],
  'late-join': ['ticks'],
  restart: ['ticks', 'by'],
  leave: ['by'],
};

export const isNetworkFault = (name: string): name is NetworkFaultName =>
  Object.hasOwn(FAULT_KEYS, name);

export const isAbsence = ({ type }: Pick<NetworkFault, 'type'>) =>
  type === 'late-join' || type === 'restart' || type === 'leave';

export const isLinked = (server: boolean, one: number, other: number) =>
  one !== other && (!server || one === 0 || other === 0);

export const isOn = ({ tick, ticks = Infinity, every = 1 }: NetworkFault, now: number) =>
  now >= tick && now < tick + ticks && (now - tick) % every === 0;

export const isAway = (faults: readonly NetworkFault[], peer: number, now: number) =>
  faults.some((fault) => fault.peer === peer && isAbsence(fault) && isOn(fault, now));

/** The first tick on which it does nothing more. */
export const endOf = ({ tick, ticks = 1, by = 0 }: NetworkFault) => tick + ticks + by;

export const latencyOf = ({ delays }: NetworkPlan) => 1 + Math.max(0, ...delays);

/** A peer hears from another only once a round trip is clean, so faults that are closer add up. */
function longestOutage(plan: NetworkPlan): number {
  const latency = latencyOf(plan);
  let [start, end, longest] = [0, -Infinity, 0];
  for (const fault of (plan.network ?? []).toSorted((a, b) => a.tick - b.tick)) {
    if (fault.type === 'duplicate') continue;
    if (fault.tick > end + 2 * latency) start = fault.tick;
    end = Math.max(end, endOf(fault) + latency - 1);
    longest = Math.max(longest, end - start);
  }
  return longest;
}

function flawInFault(fault: NetworkFault, server: boolean, peers: number): string | undefined {
  const { type, tick, peer, to, ticks } = fault;
  const keys = FAULT_KEYS[type];
  const stray = FAULT_KEYS.delay.find((key) => fault[key] !== undefined && !keys.includes(key));
  if (stray) return `takes no "${stray}"`;
  if (ticks === undefined && keys.includes('ticks')) return 'needs "ticks"';
  if (peer >= peers) return `is on peer ${peer}, of ${peers} peers`;
  if (to !== undefined && (to >= peers || !isLinked(server, peer, to)))
    return `is on a link from peer ${peer} to peer ${to}, which does not exist`;
  if (type === 'late-join' && tick !== 1) return 'does not start on tick 1';
  if (server && peer === 0 && isAbsence(fault)) return 'takes the server away';
  return type === 'leave' && server && peers === 2 ? 'leaves no player' : undefined;
}

/** Why a session need not survive this network, if it need not. */
export function flawInNetwork(session: Required<Session>, plan: NetworkPlan): string | undefined {
  const { peers = 2, network = [] } = plan;
  const [fewest, most] = session.peers;
  if (peers < fewest || peers > most) return `it has ${peers} peers, and not ${fewest} to ${most}`;
  for (const fault of network) {
    const flaw = flawInFault(fault, session.server, peers);
    if (flaw) return `its ${fault.type} on tick ${fault.tick} ${flaw}`;
  }
  // Else the others would never hear of it, or a restart would be a late join.
  const isVain = ({ type, peer, tick }: NetworkFault) =>
    (type === 'leave' || type === 'restart') && (tick === 1 || isAway(network, peer, tick - 1));
  if (network.some(isVain)) return 'a peer goes that was not there';
  if (network.filter(({ type }) => type === 'leave').length > 1) return 'more than one peer leaves';
  // Else there might be nobody to tell a newcomer of the match.
  if (new Set(network.filter(isAbsence).map(({ peer }) => peer)).size === peers)
    return 'no peer stays for the whole match';
  const outage = longestOutage(plan);
  return outage > session.outageTicks
    ? `it has an outage of ${outage} ticks, and outageTicks is ${session.outageTicks}`
    : undefined;
}

/** The faults within a match's ticks and in their order, without those that would ask too much. */
export function fitNetwork(
  session: Required<Session>,
  { peers, delays, ticks, network = [] }: NetworkPlan & { ticks: number },
): NetworkFault[] {
  const kept: NetworkFault[] = [];
  for (const fault of network) {
    const left = ticks - fault.tick + 1;
    kept.push((fault.ticks ?? 0) > left ? { ...fault, ticks: left } : fault);
    if (left < 1 || flawInNetwork(session, { peers, delays, network: kept })) kept.pop();
  }
  return kept.sort((a, b) => a.tick - b.tick);
}
