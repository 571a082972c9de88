import { sameHash } from '../play/compare.js';
import type { Outcome } from '../play/table.js';
import type { Sighting } from '../runtime/protocol.js';
import type { SightingPair } from './symptom.js';

/** The first tick, from the pair on and while both sides just play, on which their hashes differ. */
export function hashNoticedTick(logs: Outcome['logs'], pair: SightingPair): number | null {
  const nextTick = ({ peer, serial }: Sighting) => {
    const next = logs[peer].at(serial + 1);
    return next?.cause === 'step' ? next : undefined;
  };
  let [first, second]: readonly (Sighting | undefined)[] = pair;
  for (; first && second; [first, second] = [nextTick(first), nextTick(second)]) {
    if (first.position === second.position && !sameHash(first, second)) {
      return Math.max(first.tick, second.tick);
    }
  }
  return null;
}
