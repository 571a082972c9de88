import type { FaultOutcome } from '../contract/property.js';
import type { Failure, Logs } from './failure.js';
/** What happened in one trial. */
export class Outcome {
  failure: Failure | undefined;
  readonly logs: Logs = [[], []];
  /** The simulation's methods, once one has been created. */
  methods: readonly string[] = [];
  ticksCompared = 0;
  slowestCallMs = 0;
  readonly probes = new Map<string, number>();
  /** The differences that the subject met. */
  readonly effects = new Set<string>();
  readonly faults: FaultOutcome[] = [];
  /** What the property did to a peer: `snapshot`, `restore`, `new simulation` or a method's name. */
  readonly events: Failure['events'] = [];

  reached(probe: string, times = 1): void {
    this.probes.set(probe, (this.probes.get(probe) ?? 0) + times);
  }
}
