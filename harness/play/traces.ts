import { isDeepStrictEqual } from 'node:util';
import type { MatchScript } from '../contract/scenario.js';
import { withoutFaults } from '../contract/scenario.js';
import type { PeerObservation, Usage } from '../runtime/protocol.js';

/** What one machine showed when it played a whole match by itself, and nothing was done to it. */
export interface Trace {
  /** By tick. */
  observations: readonly PeerObservation[];
  methods: string[];
  usage: Usage;
}

/** Shrinking goes back and forth between a few forms of the second machine. */
const TRACES_MAX = 6;

/** The traces of the match that warm peers played last, for the trials that have the same match. */
export class Traces {
  /** Counts the matches. A peer's UUIDs depend on it, so equal traces need an equal round. */
  round = 0;
  private match: unknown;
  private kept: { key: unknown; trace: Trace }[] = [];
  private histories: unknown[] = [];

  /** @param match None for a trial that must play for itself. */
  turnTo(match?: MatchScript): void {
    const identity = match && [match.seed, match.ticks, withoutFaults(match.commands)];
    if (identity && isDeepStrictEqual(identity, this.match)) return;
    this.round++;
    [this.match, this.kept, this.histories] = [identity, [], []];
  }

  /** @param key All that decides the trace. */
  find(key: unknown): Trace | undefined {
    return this.kept.find((one) => isDeepStrictEqual(one.key, key))?.trace;
  }

  keep(key: unknown, trace: Trace): void {
    this.kept = [{ key, trace }, ...this.kept].slice(0, TRACES_MAX);
  }

  /** Whether a machine's earlier matches are still to be played. A warm peer needs them only once. */
  needsHistory(machine: unknown): boolean {
    if (this.histories.some((one) => isDeepStrictEqual(one, machine))) return false;
    this.histories.push(machine);
    return true;
  }
}
