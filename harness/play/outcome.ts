import type { FaultOutcome } from '../contract/property.js';
import type { EngineCalls } from '../runtime/engine-calls.js';
import type { Trip } from '../runtime/network.js';
import type { PeerObservation, Usage } from '../runtime/protocol.js';
import type { Failure } from './failure.js';

/** What happened in one trial. */
export class Outcome {
  failure: Failure | undefined;
  readonly logs: PeerObservation[][];
  /** The simulation's methods, once one has been created. */
  methods: readonly string[] = [];
  ticksCompared = 0;
  /** Those that were read, and those that were not. */
  ticksPlayed = 0;
  /** In sessions: the positions at which two observations met, and what each type of fault hit. */
  positionsCompared = 0;
  readonly hits = new Map<string, number>();
  /** Under `keepsTrips`: the last session's observations by peer, and its messages. */
  lanes: { observations: PeerObservation[][]; trips: Trip[] } | undefined;
  /** What was really played. A trace that an earlier trial has left costs nothing. */
  readonly cost = { work: 0, gameMs: 0, readingMs: 0 };
  heaviest: Usage['heaviest'] = [];
  slowestCallMs = 0;
  readonly probes = new Map<string, number>();
  /** The differences that the subject met. */
  readonly effects = new Set<string>();
  /** Those that could not reach it. */
  readonly unreached = new Set<string>();
  readonly faults: FaultOutcome[] = [];
  /** What the property did to a peer: `snapshot`, `restore`, `new simulation` or a method's name. */
  readonly events: Failure['events'] = [];
  readonly engineCalls: EngineCalls = { results: new Map(), disagreements: new Map() };

  readonly branches = new Set<number>();
  /** The tick on which a match was over, by `isOver`. */
  endTick: number | undefined;
  readonly warnings: string[] = [];
  readonly doubts = new Set<string>();
  readonly ignored = new Set<string>();
  readonly functions = new Set<string>();

  constructor(peers = 0) {
    this.logs = Array.from({ length: peers }, () => []);
  }

  /** Adds to this outcome in all but its logs. */
  withOwnLogs(): Outcome {
    return Object.assign(Object.create(this), { logs: this.logs.map(() => []) });
  }

  charge({ work, gameMs, readingMs }: Usage): void {
    this.cost.work += work;
    this.cost.gameMs += gameMs;
    this.cost.readingMs += readingMs;
  }

  add(usage: Usage): void {
    for (const [probe, times] of usage.probes) this.reached(probe, times);
    for (const effect of usage.effects) this.effects.add(effect);
    for (const difference of usage.unreached) this.unreached.add(difference);
    this.slowestCallMs = Math.max(this.slowestCallMs, usage.slowestCallMs);
    for (const counter of usage.branches) this.branches.add(counter);
    this.endTick ??= usage.endTick;
    if (usage.heaviest.length > 0) this.heaviest = usage.heaviest;
    for (const doubt of usage.doubts) this.doubts.add(doubt);
    this.warnings.push(...usage.warnings);
    for (const pattern of usage.ignored) this.ignored.add(pattern);
    for (const pattern of usage.functions) this.functions.add(pattern);
    const { results, disagreements } = this.engineCalls;
    for (const [call, result] of usage.engineCalls?.results ?? []) results.set(call, result);
    for (const [site, found] of usage.engineCalls?.disagreements ?? [])
      disagreements.set(site, found);
  }

  reached(probe: string, times = 1): void {
    this.probes.set(probe, (this.probes.get(probe) ?? 0) + times);
  }
}
