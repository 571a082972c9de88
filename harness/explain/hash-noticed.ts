import { sameHash } from '../match/compare.js';
import type { Outcome } from '../match/table.js';
import type { Sighting } from '../peer/protocol.js';
import type { SightingPair } from './symptom.js';

/** The pairs of observations after or before this one, for as long as both sides just played. */
export function* pairsAlongside(
  logs: Outcome['logs'],
  pair: SightingPair,
  direction: 1 | -1,
): Generator<SightingPair> {
  for (let [first, second] = pair; ; ) {
    const neighbour = ({ peer, serial, tick }: Sighting) => {
      const next = logs[peer][serial + direction];
      const later = direction === 1 ? next : logs[peer][serial];
      return next?.tick === tick + direction && later.cause === 'step' ? next : undefined;
    };
    const [nextFirst, nextSecond] = [neighbour(first), neighbour(second)];
    if (!nextFirst || !nextSecond) return;
    [first, second] = [nextFirst, nextSecond];
    yield [first, second];
  }
}

/** The first tick, from the pair on, on which the subject's own hashes differ. */
export function hashNoticedTick(logs: Outcome['logs'], pair: SightingPair): number | null {
  const comparable = [pair, ...pairsAlongside(logs, pair, 1)].filter(
    ([first, second]) => first.position === second.position,
  );
  const noticed = comparable.find(([first, second]) => !sameHash(first, second));
  return noticed ? Math.max(noticed[0].tick, noticed[1].tick) : null;
}
