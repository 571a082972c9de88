import type * as fc from 'fast-check';
import { type Scenario, type Trial, withoutFaults } from './scenario.js';
import type { Session } from './session.js';

/** A peer's place among a match's players. */
export type PeerIndex = number;

/** The property that plays a scenario with no snapshot and no fault. It is every subject's first. */
export const PLAIN_PROPERTY = 'hash-equality';
/** Between two versions, these two take the place of the usual properties. */
export const [SAME_AS_BEFORE, OLD_SAVES_LOAD] = ['same-as-before', 'old-saves-load'];

/** The property that plays another's scenarios with no snapshot and no fault. */
export const plainPropertyOf = (name: string): string =>
  name === SAME_AS_BEFORE || name === OLD_SAVES_LOAD ? SAME_AS_BEFORE : PLAIN_PROPERTY;

/** What one peer looked like at one moment. */
export interface Observation {
  readonly tick: number;
  /** The harness's own digest of the state. */
  readonly digest: number;
  /** The simulation's `hash()`, or the digest where it has none. */
  readonly hash: number | bigint | string;
  readonly position: number | undefined;
  /** The reason given to `peer.detected` since the observation before, if any. */
  readonly detected: string | undefined;
}

/** A property does not hold. */
export interface Violation {
  kind: 'desync' | 'hash-only' | 'blind-spot' | 'no-convergence' | 'stuck';
  tick: number;
  /** Two observations that should agree. The harness finds the path, the values and the system. */
  between?: readonly [Observation, Observation];
  /** What went wrong, where `between` does not say it all. */
  message?: string;
}

/** One peer's simulation of a match. */
export interface Player {
  readonly tick: number;
  /** In a session: it has not joined yet, is restarting or has left, and so has no simulation. */
  readonly isAway: boolean;
  /** Every observation so far, one for each tick played and each restore or repair. */
  readonly observations: readonly Observation[];
  readonly latest: Observation;
  /** Plays alone: nothing is received, and what it sends is dropped. */
  advanceTo(tick: number, commands?: Scenario['commands']): Promise<void>;
  /** Plays alone, and on every tick restores the snapshot of `ticks` before and plays on from it. */
  advanceWithRollback(tick: number, ticks: number): Promise<void>;
  /**
   * Plays alone up to `tick`, and stops where it departs from `reference`, which has an observation
   * for each tick from 0. Gives that departure.
   */
  follow(
    reference: readonly Observation[],
    tick: number,
    rollbackTicks?: number,
  ): Promise<Violation | undefined>;
  /** A copy of `state()`. */
  state(): Promise<unknown>;
  snapshot(): Promise<unknown>;
  /** Restores a snapshot that was taken on `tick`, and goes on from there. */
  restore(snapshot: unknown, tick: number): Promise<void>;
  /** Replaces the simulation with a new one, in this module instance or in a new one. */
  restart(instance: 'same' | 'new'): Promise<void>;
  /** Calls any method of the simulation. Arguments and result are copied. */
  call(method: string, ...args: unknown[]): Promise<unknown>;
  /** Observes again without playing a tick, as after a `call` that changes state. */
  observe(): Promise<Observation>;
}

/** All peers playing one scenario. */
export interface Match {
  readonly players: readonly [Player, Player, ...Player[]];
  /** Plays all peers, and carries their messages. */
  advanceTo(tick: number): Promise<void>;
  /** Plays to the scenario's end, and on until peers that exchange messages have settled. */
  finish(): Promise<void>;
  /** The first disagreement so far, at equal ticks or at equal positions. */
  firstViolation(): Violation | undefined;
  /** After `finish`: what is still wrong at the end, whatever went before. */
  lastingViolation(): Violation | undefined;
  /** Like `finish` and then `firstViolation`, but it plays no further than it takes to find one. */
  check(): Promise<Violation | undefined>;
}

/** The peers, as a property drives them. */
export interface Peers {
  readonly checkpointTicks: number;
  /** Whether the simulation has this method. Ask once a match has started. */
  has(method: string): boolean;
  /** Starts a match, which ends the one before. Faults reach `faultyPeer` only, if it is given. */
  start(scenario: Scenario, options?: { faultyPeer?: PeerIndex }): Promise<Match>;
  /** A violation if the two differ in state or hash. */
  compare(first: Observation, second: Observation): Violation | undefined;
  /** The first disagreement of two lists of observations, at equal ticks. */
  firstDeparture(
    reference: readonly Observation[],
    observations: readonly Observation[],
  ): Violation | undefined;
  /** Where the players' state differs now: a few paths outside `unhashed`, and its patterns that cover any. */
  differingPaths(match: Match): Promise<{ hashed: string[]; unhashed: string[] }>;
  /** Counts a probe. */
  reached(probe: string): void;
  /** Records what became of an injected fault. */
  recordFault(outcome: FaultOutcome): void;
}

export type FaultOutcome =
  | { outcome: 'ineffective' | 'noticed' | 'repaired' }
  | { outcome: 'blind-spot'; patterns: string[]; ticksUntilNoticed: number | undefined };

/** A claim about every scenario. All properties get the same shrinker, corpus and reports. */
export interface Property<Plan = unknown> {
  name: string;
  /**
   * The property's own choices, as plain data. A number under the key `tick`, or a key that ends
   * in `Tick`, is a tick of the scenario: the shrinker moves it along with the commands.
   */
  plan: fc.Arbitrary<Plan> | ((scenario: Scenario) => fc.Arbitrary<Plan>);
  /** Simulation methods without which the property is skipped. */
  needs?(has: (method: string) => boolean): readonly string[];
  /** Why it does not apply to a session, if it does not. It is then skipped. */
  obstacleIn?(session: Session): string | undefined;
  /** Whether its scenarios carry faults. Default: false. */
  injectsFaults?: boolean;
  /** Must make the same calls whenever it gets the same answers: it is run again to explain. */
  check(peers: Peers, scenario: Scenario, plan: Plan): Promise<Violation | undefined>;
}

/** The scenario as a trial of the first property: no snapshot and no fault. */
export function plainTrial(trial: Trial, scenario = trial.scenario): Trial {
  const commands = withoutFaults(scenario.commands);
  const property = plainPropertyOf(trial.property);
  return { ...trial, property, plan: undefined, scenario: { ...scenario, commands, faults: [] } };
}
