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

/** Whether an earlier observation still binds a later one. */
type Binds = (earlier: PeerObservation, later: PeerObservation) => boolean;

/** The one pairing: each observation meets another side's latest at its tick, or at its position. */
export class Pairer {
  private readonly read: number[] = [];
  /** Tick or position → each side's latest there. */
  private readonly latestAt = new Map<number, PeerObservation[]>();

  /** @param binds Given for a session, where a peer is held to its own earlier word too. */
  constructor(
    private readonly key: 'tick' | 'position',
    private readonly binds?: Binds,
  ) {}

  /** The pairs that are new since the last call, in the order in which they came about. */
  *newPairs(timelines: readonly Timeline[]): Generator<ObservationPair> {
    const { read, latestAt, binds } = this;
    for (let side = this.nextSide(timelines); side >= 0; side = this.nextSide(timelines)) {
      const seen = timelines[side][read[side]++] as PeerObservation;
      const at = seen[this.key];
      if (at === undefined) continue;
      const latest = latestAt.get(at) ?? [];
      if (latest.length === 0) latestAt.set(at, latest);
      const own = latest[side];
      latest[side] = seen;
      const other = latest.findIndex((one) => one && one !== seen && (binds?.(one, seen) ?? true));
      if (other >= 0) yield other < side ? [latest[other], seen] : [seen, latest[other]];
      else if (own && binds?.(own, seen) && !sameState(own, seen)) yield [own, seen];
    }
  }

  private nextSide(timelines: readonly Timeline[]): number {
    let [next, earliest]: [number, PeerObservation?] = [-1];
    for (let side = 0; side < timelines.length; side++) {
      this.read[side] ??= 0;
      const seen = timelines[side][this.read[side]] as PeerObservation | undefined;
      if (seen && (!earliest || isBefore(seen, earliest))) [next, earliest] = [side, seen];
    }
    return next;
  }
}

export const pairsOf = (reference: Timeline, other: Timeline, key: 'tick' | 'position' = 'tick') =>
  new Pairer(key).newPairs([reference, other]);
