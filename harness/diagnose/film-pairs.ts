import { ObservationPairer } from '../play/pair-observations.js';
import type { Outcome } from '../play/table.js';
import type { Sighting } from '../runtime/protocol.js';
import type { SightingPair } from './symptom.js';

export const tickOfPair = ([first, second]: SightingPair) => Math.max(first.tick, second.tick);
export const isSamePair = (a: SightingPair, b: SightingPair) => a[0] === b[0] && a[1] === b[1];

/** Whether `later` is the same simulation one tick on, or just after a repair. */
function follows(earlier: Sighting | undefined, later: Sighting | undefined): boolean {
  if (!earlier || !later || later.cause === 'create') return false;
  return later.tick === earlier.tick + (later.cause === 'step' ? 1 : 0);
}

/** The unbroken run of one peer's observations around this one. */
function trackThrough(logs: Outcome['logs'], { peer, serial }: Sighting): Sighting[] {
  const log = logs[peer];
  let [first, last] = [serial, serial];
  while (follows(log[first - 1], log[first])) first--;
  while (follows(log[last], log[last + 1])) last++;
  return log.slice(first, last + 1);
}

function byTick(track: Sighting[]): Map<number, Sighting[]> {
  const groups = new Map<number, Sighting[]>();
  for (const seen of track) groups.set(seen.tick, [...(groups.get(seen.tick) ?? []), seen]);
  return groups;
}

/** A repaired peer is observed twice on one tick, and both are shown against the other peer. */
function pairsAtEqualTicks(tracks: Sighting[][]): SightingPair[] {
  const [firsts, seconds] = tracks.map(byTick);
  return [...firsts].flatMap(([tick, own]) =>
    own.flatMap((first) => (seconds.get(tick) ?? []).map((second) => [first, second] as const)),
  );
}

/** All comparable pairs from the two simulations that made `pair`, in the order of play. */
export function filmPairs(logs: Outcome['logs'], pair: SightingPair): SightingPair[] {
  const tracks = pair.map((seen) => trackThrough(logs, seen));
  const hasRoles =
    pair[0].peer !== pair[1].peer && tracks.flat().some(({ position }) => position !== undefined);
  if (!hasRoles) return pairsAtEqualTicks(tracks);
  const pairs = [...new ObservationPairer('position').newPairs(...tracks)] as SightingPair[];
  // While a position lasts, both peers' observations make a pair on each tick. One is enough.
  const keys = pairs.map((one) =>
    [
      tickOfPair(one),
      ...one.flatMap(({ position, digest, hash }) => [position, digest, hash]),
    ].join(),
  );
  return pairs.filter((one, index) => isSamePair(one, pair) || keys[index] !== keys[index + 1]);
}
