import type { FloatUnit } from './float-unit.js';
import type { FieldSurvey } from './registry.js';

export type Awaitable<T> = T | Promise<T>;

/** A command, local command or fault, as a simulation receives it. */
export interface Command<Type extends string = string, Args = unknown> {
  type: Type;
  args: Args;
}

/** What the harness tells a simulation about the peer it runs on. */
export interface Peer<Setup = unknown> {
  /** The match's unsigned 32-bit seed, equal on both peers. */
  readonly seed: number;
  /** The match's settings, equal on both peers. */
  readonly setup: Setup;
  /**
   * 0, but under `local-player` the two peers are different ones of the subject's `players`. In a
   * session each peer has its own, and a server has −1.
   */
  readonly localPlayer: number;
  /** The differences that are on for this peer, built-in and the subject's own. The first has none. */
  readonly differences: ReadonlySet<string>;
  /** The planted defect to switch on, if any. */
  readonly defect: string | undefined;
  /** Which of the subject's `modes` this match is played in. */
  readonly mode: string | undefined;
  /** Which peer this is, for subjects whose peers have different roles. */
  readonly index: number;
  /** How many peers the match has, whether they are there or not. */
  readonly count: number;
  readonly fp: FloatUnit;
  /** Call after each system in `step`, so that a report can name the system. */
  mark(system: string): void;
  /**
   * Whether a `mark` in this tick would read the simulation. One that answers with promises is
   * read at its marks only if it asks this, and then answers without one.
   */
  readonly watchesMarks: boolean;
  /** Counts a probe. */
  reached(probe: string): void;
  /** The simulation's own desync check fired. With no fault injected, that is a `desync`. */
  detected(reason: string): void;
  /** The simulation's own protocol has repaired it. A report shows that among the events. */
  repaired(how: string): void;
}

/** Playing and reading a match. `runtime/` calls these. */
interface Core<Replicated, Local> {
  /** Applies one replicated command. */
  apply(command: Replicated): unknown;
  /** Runs one tick. */
  step(): unknown;
  /** All that peers must agree on, as plain data. Live objects are fine. */
  state(): unknown;
  /** The game's own checksum. Without it, the digest of `state()` serves. */
  hash?(): Awaitable<number | bigint | string>;
  /** Renders one frame. */
  frame?(seconds: number): unknown;
  /** Applies one local command. */
  applyLocal?(command: Local): unknown;
  /** Called after every match, failed ones too. */
  dispose?(): unknown;
  /** Where things are, for the map in the HTML report: state path → [x, y]. */
  positions?(): Awaitable<Record<string, readonly [number, number]>>;

  /**
   * Typed arrays that cover all of `state()`, and are equal whenever it is. They are digested on
   * each tick in its place; float arrays are folded at their own width.
   */
  stateBytes?(): Awaitable<readonly ArrayBufferView[]>;
}

/** Saving and loading. The property `snapshot-round-trip` checks these. */
interface Snapshots {
  /** Any structured-cloneable value. The harness copies it at once, which drops prototypes. */
  snapshot?(): unknown;
  /** Replaces the state of a new or used simulation of the same seed and setup. */
  restore?(snapshot: never): unknown;
}

/** Damage and its repair. The property `repair-convergence` checks these. */
interface Repair<Fault> {
  /** Damages this peer alone. Called after the tick's commands, before `step`. */
  injectFault?(fault: Fault): unknown;
  /** Targeted repair, first step: the damaged peer describes what it has. */
  repairRequest?(): unknown;
  /** Second step: the healthy peer answers, and changes nothing. */
  repairResponse?(request: never): unknown;
  /** Third step: the damaged peer mends itself. */
  applyRepair?(response: never): unknown;
}

/** Bytes for every link, or for one peer. */
export type Message = Uint8Array | { to: number; bytes: Uint8Array };

/** Messages between the peers, which `runtime/network.ts` carries. None counts without the first two. */
interface Protocol {
  /** Hands over what has been written. Called after each `step`, and before a connection changes. */
  send?(): Awaitable<readonly Message[]>;
  /** One message, before the tick's commands and at least a tick late. Only a session gives `from`. */
  receive?(message: Uint8Array, from: number): unknown;
  /** In a session: a link has come up or gone down. The first connection is announced too. */
  connection?(other: number, isUp: boolean): unknown;
  /**
   * How far into the shared log `state()` is, or undefined while there is nothing to compare.
   * Peers that have it are compared at equal positions instead of equal ticks.
   */
  position?(): Awaitable<number | undefined>;
  /**
   * Tells a simulation that sends messages that the scenario is over. Ticks go on without
   * commands until the peers have come to rest at one position.
   */
  drain?(): unknown;
}

/** For `lockcheck audit`. `auditMethods` of `lockcheck/ecs` supplies all four. */
interface Audit {
  /** Names the fields, by their paths in the subject's `registry`, that the next two report on. */
  watchFields?(paths: readonly string[]): unknown;
  /** A digest of each watched field over all live entities, or 0 where none has it. */
  readFields?(): Awaitable<Int32Array>;
  /** The first call starts the survey. */
  surveyFields?(): Awaitable<FieldSurvey>;
  /** Gives each field another value on every live entity that has it. False if nothing changed. */
  mutateField?(paths: readonly string[], variation: number): Awaitable<boolean>;
}

/** One match on one peer. Every method may return a promise. */
export interface Simulation<
  Replicated extends Command = Command,
  Local extends Command = Command,
  Fault extends Command = Command,
> extends Core<Replicated, Local>,
    Snapshots,
    Repair<Fault>,
    Protocol,
    Audit {}

/** Whether the peers play different roles in a protocol, so that neither can stand for the other. */
export function hasRoles(methods: Pick<ReadonlySet<string>, 'has'>): boolean {
  return methods.has('send');
}
