// The end of a match between peers that exchange messages, where the subject has no `session`.
// Such a subject does not say whether it comes to rest or runs for ever, so either will do.
import type { Match, Peers, Violation } from '../contract/property.js';
import type { Scenario } from '../contract/scenario.js';
import { allPeers } from '../drivers/peer-connection.js';
import type { Network } from '../runtime/network.js';
import { goalOf, hasReached, lastMoveOf, stuck } from './liveness.js';
import type { RemotePlayer } from './player.js';

/** Ten seconds of a usual game, which is time for any repair or resync. */
const CHECKPOINTS_MAX = 100;
/** Peers that all still move after this long without a command are not going to stop. */
const RESTLESS_CHECKPOINTS = 5;

type Drained = Pick<Match, 'advanceTo'> & { players: readonly RemotePlayer[] };

const tickOf = ({ players }: Drained) => Math.max(...players.map(({ tick }) => tick));

export async function drain(match: Drained, peers: Peers, network: Network) {
  const { players } = match;
  const isTold = peers.has('drain');
  if (isTold) await allPeers(players.map((player) => player.call('drain')));
  // A game that is not told of the end would pass its inputs on for ever.
  else for (const player of players) player.getsInputs = false;
  const goal = goalOf(players, peers.checkpointTicks);
  const areLevel = () => new Set(players.map(({ latest }) => latest.position)).size === 1;
  for (let round = 1; round <= CHECKPOINTS_MAX; round++) {
    const fromTick = tickOf(match);
    await match.advanceTo(fromTick + peers.checkpointTicks);
    if (network.busyUntilTick <= fromTick && areLevel()) return undefined;
    const goesOn = (player: RemotePlayer) =>
      hasReached(player, goal) && lastMoveOf(player) > fromTick;
    if (!isTold && round >= RESTLESS_CHECKPOINTS && players.every(goesOn)) return undefined;
  }
  if (!isTold && (areLevel() || players.every((player) => hasReached(player, goal))))
    return undefined;
  const positions = players.map(({ latest }) => latest.position ?? 'none').join(' and ');
  const message = `The peers did not settle within ${CHECKPOINTS_MAX} checkpoints of the end: their positions are ${positions}.`;
  return { kind: 'desync', tick: players[0].tick, message } satisfies Violation;
}

/** A log may rest when the commands end. But a position that moved before the first must go on. */
export async function findDeadlock(match: Drained, peers: Peers, { commands, ticks }: Scenario) {
  const { players } = match;
  const { checkpointTicks } = peers;
  const firstTick = commands.at(0)?.tick ?? Infinity;
  const movesByItself = ({ observations }: RemotePlayer) =>
    new Set(observations.filter(({ tick }) => tick < firstTick).map(({ position }) => position))
      .size > checkpointTicks;
  if (peers.has('drain') || !players.some(movesByItself)) return undefined;

  const goal = goalOf(players, checkpointTicks, ticks);
  for (const player of players) player.getsInputs = true;
  const deadline = tickOf(match) + CHECKPOINTS_MAX * checkpointTicks;
  while (!players.every((player) => hasReached(player, goal))) {
    if (tickOf(match) >= deadline) return stuck(players, goal, ticks);
    await match.advanceTo(tickOf(match) + checkpointTicks);
  }
  return undefined;
}
