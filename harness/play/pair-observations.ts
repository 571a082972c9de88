import type { Observation } from '../contract/property.js';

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
