import type { Difference } from '../contract/differences.js';
import type { FaultOutcome, PeerIndex } from '../contract/property.js';

/** Something that a property did to a peer, beyond playing the scenario. */
export interface MatchEvent {
  tick: number;
  peer: PeerIndex;
  /** `snapshot`, `restore`, `new simulation`, `new module instance`, or a method's name. */
  action: string;
}

/** What happened in one check. */
export class Tally {
  ticksCompared = 0;
  slowestCallMs = 0;
  readonly probes = new Map<string, number>();
  /** The differences that the subject met. */
  readonly effects = new Set<Difference>();
  readonly faults: FaultOutcome[] = [];
  readonly events: MatchEvent[] = [];

  reached(probe: string, times = 1): void {
    this.probes.set(probe, (this.probes.get(probe) ?? 0) + times);
  }
}
