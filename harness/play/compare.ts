import type { Observation, Violation } from '../contract/property.js';
import type { PeerObservation } from '../runtime/protocol.js';
import { sameState } from '../state/compare-classes.js';
import type { Outcome } from './outcome.js';

export function sameHash(
  first: Pick<PeerObservation, 'hash'>,
  second: Pick<PeerObservation, 'hash'>,
): boolean {
  return first.hash === second.hash || Object.is(first.hash, second.hash);
}

/** A violation if the two differ in state or hash. */
export function compare(
  first: PeerObservation,
  second: PeerObservation,
  outcome: Outcome,
): Violation | undefined {
  if (!(first.empty && second.empty)) outcome.ticksCompared++;
  const tick = Math.max(first.tick, second.tick);
  const samplesDiffer = (first.sample ?? second.sample) !== (second.sample ?? first.sample);
  if (!sameState(first, second) || samplesDiffer) {
    return { kind: 'desync', tick, between: [first, second] };
  }
  if (!sameHash(first, second)) return { kind: 'hash-only', tick, between: [first, second] };
  if (first.hiddenFloats !== second.hiddenFloats) outcome.reached('hidden-float-bits-differed');
  if (first.hiddenDoubles !== second.hiddenDoubles) outcome.reached('hidden-double-bits-differed');
  return undefined;
}

type Pair = readonly [Observation, Observation];

/** Pairs the two peers' observations as they come, at equal ticks or at equal positions. */
export class ObservationPairer {
  private readonly read = [0, 0];
  private readonly latestAt = [new Map<number, Observation>(), new Map<number, Observation>()];

  constructor(private readonly key: 'tick' | 'position') {}

  /** The pairs that are new since the last call, in the order in which they came about. */
  *newPairs(...timelines: (readonly Observation[])[]): Generator<Pair> {
    for (;;) {
      const [first, second] = timelines.map((timeline, peer) => timeline.at(this.read[peer]));
      const peer = first && !(second && second.tick < first.tick) ? 0 : 1;
      const observation = peer === 0 ? first : second;
      if (observation === undefined) return;
      this.read[peer]++;
      const at = observation[this.key];
      if (at === undefined) continue;
      const other = this.latestAt[1 - peer].get(at);
      // At equal ticks the first peer is read first, so each pair comes once. A position can last.
      this.latestAt[peer].set(at, observation);
      if (other) yield peer === 0 ? [observation, other] : [other, observation];
    }
  }
}
