import type { Observation, Violation } from '../contract/property.js';
import { isRead, type PeerObservation } from '../runtime/protocol.js';
import { sameState } from '../state/compare-classes.js';
import type { ObservationPair } from './failure.js';
import type { Outcome } from './outcome.js';

type Hashed = Pick<PeerObservation, 'hash' | 'digest'>;

/** A game with no hash of its own has none on a tick whose state was not read. */
export function sameHash(first: Hashed, second: Hashed): boolean {
  const lacksHash = (seen: Hashed) => !isRead(seen) && Number.isNaN(seen.hash);
  return (
    first.hash === second.hash ||
    Object.is(first.hash, second.hash) ||
    lacksHash(first) ||
    lacksHash(second)
  );
}

/** A violation if the two differ in state or hash. */
export function compare(between: ObservationPair, outcome: Outcome): Violation | undefined {
  const [first, second] = between;
  const tick = Math.max(first.tick, second.tick);
  outcome.ticksPlayed++;
  // A later play, which reads this tick, will tell whether it is the hash alone.
  if (!isRead(first) || !isRead(second))
    return sameHash(first, second) ? undefined : { kind: 'desync', tick, between };
  if (!(first.empty && second.empty)) outcome.ticksCompared++;
  const samplesDiffer = (first.sample ?? second.sample) !== (second.sample ?? first.sample);
  if (!sameState(first, second) || samplesDiffer) return { kind: 'desync', tick, between };
  if (!sameHash(first, second)) return { kind: 'hash-only', tick, between };
  if (first.hiddenFloats !== second.hiddenFloats) outcome.reached('hidden-float-bits-differed');
  if (first.hiddenDoubles !== second.hiddenDoubles) outcome.reached('hidden-double-bits-differed');
  return undefined;
}

export function firstViolationOf(pairs: Iterable<ObservationPair>, outcome: Outcome) {
  for (const pair of pairs) {
    const violation = compare(pair, outcome);
    if (violation) return violation;
  }
  return undefined;
}

type Timeline = readonly Observation[];

/** What happens on one tick after its step, such as a repair, comes after both sides' steps. */
const isBefore = (one: PeerObservation, other: PeerObservation) =>
  one.tick < other.tick ||
  (one.tick === other.tick && one.cause === 'step' && other.cause !== 'step');

/** The one pairing: each observation meets the other side's latest at its tick, or at its position. */
export class Pairer {
  private readonly read = [0, 0];
  private readonly latestAt = [0, 1].map(() => new Map<number, PeerObservation>());

  constructor(private readonly key: 'tick' | 'position') {}

  /** The pairs that are new since the last call, in the order in which they came about. */
  *newPairs(reference: Timeline, other: Timeline): Generator<ObservationPair> {
    const { read, latestAt } = this;
    while (read[0] < reference.length || read[1] < other.length) {
      const [first, second] = [reference[read[0]], other[read[1]]] as PeerObservation[];
      const side = first && !(second && isBefore(second, first)) ? 0 : 1;
      const seen = side === 0 ? first : second;
      read[side]++;
      const at = seen[this.key];
      if (at === undefined) continue;
      const opposite = latestAt[1 - side].get(at);
      latestAt[side].set(at, seen);
      if (opposite) yield side === 0 ? [seen, opposite] : [opposite, seen];
    }
  }
}

export const pairsOf = (reference: Timeline, other: Timeline, key: 'tick' | 'position' = 'tick') =>
  new Pairer(key).newPairs(reference, other);
