// What a session has beside its commands: who gives each, the latency, and the network's faults.
import type { Dice } from '../contract/dice.js';
import type { MatchScript, Scenario } from '../contract/scenario.js';
import {
  FAULT_KEYS,
  fitNetwork,
  isLinked,
  latencyOf,
  type NetworkFault,
  type NetworkFaultName,
  type Session,
} from '../contract/session.js';

type Networked = Pick<Scenario, 'peers' | 'ticks' | 'commands' | 'delays' | 'network'>;

/** Latency counts towards an outage, and must leave most of it to the faults. */
const LATENCY_SHARE_MAX = 1 / 8;
/** A fault is mostly a blip, and at times as long as is allowed. */
const LENGTH_SHARES = [0.05, 0.05, 0.2, 0.2, 0.6, 1];
/** What a fault is aimed at, as running sums: the recovery from another, a command. Else nothing. */
const AIMS = { recovery: 0.55, command: 0.85 };
/** A recovery is most often the affair of the peer that had the fault, and of its kind. */
const SAME_RATE = 0.7;
/** A fault on one link, one way, leaves the peers with different knowledge. */
const ONE_LINK_RATE = 0.7;
/** Leaving types out lets the rest meet more often. */
const TYPE_RATE = 0.6;
/** A fault that hits only each nth tick lets part of an exchange through. */
const PERIODS = [undefined, undefined, undefined, 2, 3];
/** In ticks. A window that matters is a round trip wide, or a few. */
const MOVES_MAX = [2, 5, 15];

/** The match with a number of peers, and each command for one of them. */
export function withPeers<Match extends MatchScript>(
  session: Required<Session>,
  match: Match,
  dice: Dice,
): Match {
  const { server, serverCommands } = session;
  const peers = dice.between(...session.peers);
  const commands = match.commands.map((command) => ({
    ...command,
    peer:
      server && serverCommands.includes(command.type) ? 0 : dice.between(Number(server), peers - 1),
  }));
  return { ...match, peers, commands };
}

export function delaysOf({ outageTicks }: Required<Session>, latency: number): number[] {
  const delay = Math.min(latency, Math.floor(LATENCY_SHARE_MAX * outageTicks));
  return delay > 0 ? [delay] : [];
}

/** @param recoveries Moments at which a peer was seen to move again. */
function aim(
  plan: Networked,
  recoveries: readonly Moment[],
  dice: Dice,
): Partial<NetworkFault> & { tick: number } {
  const { commands, network = [], ticks } = plan;
  const latency = latencyOf(plan);
  const way = dice.fraction();
  if (way < AIMS.recovery && recoveries.length > 0 && dice.chance(0.5)) {
    const { tick, peer } = dice.pick(recoveries);
    return { tick: tick + dice.between(-latency, 2), peer };
  }
  if (way < AIMS.recovery && network.length > 0) {
    const { tick, type, peer, ticks: length = 0, by = 0 } = dice.pick(network);
    // A handshake takes a round trip or two, from when either end hears of the link.
    const end = tick + Math.max(length, dice.pick([0, by]));
    return { tick: end + dice.between(-1, dice.pick([2, 4]) * latency + 3), type, peer };
  }
  if (way >= AIMS.command || commands.length === 0) return { tick: dice.between(1, ticks) };
  const { tick, peer } = dice.pick(commands);
  return { tick: tick + dice.between(-4, 2 * latency + 1), peer };
}

export interface Moment {
  tick: number;
  peer: number;
}

/** The faults with one more, unless that would ask too much of the session. */
export function withAnotherFault(
  session: Required<Session>,
  plan: Networked,
  types: readonly NetworkFaultName[],
  dice: Dice,
  recoveries: readonly Moment[] = [],
): NetworkFault[] {
  const { peers = 2, network = [] } = plan;
  const aimed = aim(plan, recoveries, dice);
  const type =
    aimed.type && types.includes(aimed.type) && dice.chance(1 - SAME_RATE)
      ? aimed.type
      : dice.pick(types);
  const peer = (dice.chance(SAME_RATE) ? aimed.peer : undefined) ?? dice.between(0, peers - 1);
  const span = () => dice.between(1, Math.ceil(session.outageTicks * dice.pick(LENGTH_SHARES)));
  const linked = [...Array(peers).keys()].filter((other) => isLinked(session.server, peer, other));
  const isLate = type === 'delay' || type === 'reorder' || type === 'duplicate';
  const drawn = {
    to: dice.chance(ONE_LINK_RATE) ? dice.pick(linked) : undefined,
    ticks: span(),
    by: isLate || dice.chance(0.5) ? Math.ceil(span() / dice.pick([1, 3])) : undefined,
    every: dice.pick(PERIODS),
  };
  const own = FAULT_KEYS[type].flatMap((key) =>
    drawn[key] === undefined ? [] : [[key, drawn[key]]],
  );
  const tick = type === 'late-join' ? 1 : Math.max(1, aimed.tick);
  const fault: NetworkFault = { tick, type, peer, ...Object.fromEntries(own) };
  // What goes wrong on the way to a peer matters as much as on the way from it.
  if (fault.to !== undefined && dice.chance(0.5)) [fault.peer, fault.to] = [fault.to, peer];
  return fitNetwork(session, { ...plan, network: [...network, fault] });
}

export function drawNetwork(
  session: Required<Session>,
  plan: Networked,
  allowed: readonly NetworkFaultName[],
  count: number,
  dice: Dice,
): NetworkFault[] {
  const some = allowed.filter(() => dice.chance(TYPE_RATE));
  const types = some.length > 0 ? some : allowed;
  let network: NetworkFault[] = [];
  for (let left = types.length > 0 ? count : 0; left > 0; left--)
    network = withAnotherFault(session, { ...plan, network }, types, dice);
  return network;
}

/** The faults with one of them a little earlier, later, longer or shorter. */
export function withFaultMoved(
  session: Required<Session>,
  plan: Networked,
  dice: Dice,
): NetworkFault[] {
  const { network = [] } = plan;
  if (network.length === 0) return network;
  const place = dice.between(0, network.length - 1);
  const fault = network[place];
  const keys = (['tick', 'ticks', 'by'] as const).filter(
    (key) => fault[key] !== undefined && !(key === 'tick' && fault.type === 'late-join'),
  );
  const key = dice.pick(keys);
  const step = dice.pick([-1, 1]) * dice.between(1, dice.pick(MOVES_MAX));
  const moved = { ...fault, [key]: Math.max(1, (fault[key] as number) + step) };
  return fitNetwork(session, { ...plan, network: network.with(place, moved) });
}
