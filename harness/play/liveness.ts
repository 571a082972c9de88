// What peers must do once the network has healed. Silence is no sign, since netcode never falls silent.
import type { Player, Violation } from '../contract/property.js';
import type { PeerObservation } from '../runtime/protocol.js';
import { sameState } from '../state/compare-classes.js';
import { Pairer } from './compare.js';
import type { ObservationPair } from './failure.js';

type Observed = Pick<Player, 'observations' | 'latest' | 'tick'>;

/** A checkpoint past the highest position on a tick. Default: now. */
export function goalOf(players: readonly Observed[], checkpointTicks: number, tick = Infinity) {
  const positions = players.map(
    ({ observations }) => observations.findLast((seen) => seen.tick <= tick)?.position ?? 0,
  );
  return Math.max(...positions) + checkpointTicks;
}

export const hasReached = ({ latest }: Observed, goal: number) =>
  (latest.position ?? -Infinity) >= goal;

/** The tick since which a peer has been where it is. */
export function lastMoveOf({ observations, latest }: Observed): number {
  const before = observations.findLastIndex(({ position }) => position !== latest.position);
  return observations[before + 1].tick;
}

/** A line for each peer. */
export function standingsOf(players: readonly Observed[]): string[] {
  return players.map((player) => {
    const { peer, position } = player.latest as PeerObservation;
    const where =
      position === undefined ? 'has had no position' : `has stood at position ${position}`;
    return `Peer ${peer} ${where} since tick ${lastMoveOf(player)}.`;
  });
}

export function stuck(players: readonly Observed[], goal: number, healedTick: number): Violation {
  const [{ tick }] = players;
  const claim = `The network has had no fault after tick ${healedTick}, so every peer should have reached position ${goal}.`;
  return { kind: 'stuck', tick, message: [claim, ...standingsOf(players)].join('\n') };
}

/** The latest two observations of one tick that differ in position or state, within so many ticks. */
export function latestUnrest(
  players: readonly Observed[],
  ticks: number,
): ObservationPair | undefined {
  const [first, ...others] = players;
  for (let back = 1; back <= ticks; back++) {
    for (const other of others) {
      const pair = [first, other].map(({ observations }) => observations.at(-back));
      const [own, theirs] = pair as (PeerObservation | undefined)[];
      if (own && theirs && (own.position !== theirs.position || !sameState(own, theirs)))
        return [own, theirs];
    }
  }
  return undefined;
}

/** Two observations at one position that differ, within so many ticks. */
export function recentDisagreement(players: readonly Observed[], ticks: number) {
  const tails = players.map(({ observations }) => observations.slice(-ticks));
  return [...new Pairer('position').newPairs(tails)].find((pair) => !sameState(...pair));
}
