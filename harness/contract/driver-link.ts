// What the runtime and a driver inside the subject, such as `nativeSimulation`, know of each other.
// Users see none of it. The keys are registered symbols, since a subject has its own copy of this.
import type { Difference, EnvironmentSettings } from './differences.js';

/** On a peer, the key of a function that gives a `RuntimeLink`. */
export const RUNTIME_LINK = Symbol.for('lockcheck.runtimeLink');
/** The key of `Shortcuts` on a simulation. */
export const SHORTCUTS = Symbol.for('lockcheck.shortcuts');
/** The key of a `SourcePlace` on the error for a crash. */
export const CRASH_PLACE = Symbol.for('lockcheck.crashPlace');

/** A place in a source file. A line or column that is not known is 0. */
export interface SourcePlace {
  file: string;
  line: number;
  column: number;
}

export interface RuntimeLink {
  differences: readonly string[];
  settings: Pick<
    EnvironmentSettings,
    'clockRate' | 'clockOffsetMs' | 'clockStepMs' | 'cores' | 'directoryOrder'
  >;
  tracesCallSites: boolean;
  tick(): number;
  /** The subject met a difference, at this place if it is known. */
  noteUse(difference: Difference, builtIn: string, place?: SourcePlace): void;
  /** This match is no test of these differences, and the report gets the reason. */
  noteLimit(reason: string, unreached: readonly string[]): void;
  /** The program has printed a line of this length. */
  noteLine(length: number): void;
  /** Waits for work that is not the game's, such as a compiler's, and may outlast the timeout. */
  waitFor<Result>(work: Promise<Result>): Promise<Result>;
}

/** A call that the runtime is going to make. */
export interface PlannedCall {
  tick: number;
  method: string;
  argument?: unknown;
  /** The second argument of `receive` or `connection`. */
  second?: unknown;
}

/** Cheaper ways to the same results. They are not taken once a user has wrapped the simulation. */
export interface Shortcuts {
  /** The simulation's methods as the driver made them. */
  methods: Readonly<Record<string, unknown>>;
  /** Equal whenever `state()` is. It takes the place of reading that on each tick. */
  digest?(exact: boolean): Promise<number>;
  /** The next calls will be exactly these. The argument of `digest` is `exact`. */
  expect?(calls: readonly PlannedCall[]): void;
}

/** Among the names of a simulation's methods: it is a native program, and that digests its state. */
export const IS_NATIVE = '(native)';
export const HAS_DIGEST = '(digest)';
