import type { Difference } from '../contract/differences.js';
import type { Observation, PeerIndex } from '../contract/property.js';
import type { TimedCommand } from '../contract/scenario.js';
import type { EnvironmentOptions } from '../differences/install-environment.js';
import type { RawCallSite } from '../load/source-maps.js';

/** Asks a peer for more than a digest at one of its observations. */
export interface Focus {
  peer: PeerIndex;
  serial: number;
  /** Digest this after each phase that leads up to the observation. */
  phases?: 'state' | 'hash';
  /** Also keep the state as it was after the phase of this order. */
  stateAtOrder?: number;
  positions?: boolean;
}

/** One call or marked system within a tick. */
export interface Phase {
  /** Equal for phases that correspond on the two peers, and rising through the tick. */
  order: number;
  system: string;
  digest: number;
  callSites: RawCallSite[];
}

export interface Capture {
  state: unknown;
  positions?: Record<string, readonly [number, number]>;
  phases: Phase[];
  stateAtOrder?: unknown;
  /** Shims that were used before these phases, latest first. */
  earlierCallSites: RawCallSite[];
}

/** An observation with what only the harness needs. */
export interface Sighting extends Observation {
  readonly peer: PeerIndex;
  /** Counts this peer's observations within one check, so that a second run can find it again. */
  readonly serial: number;
  /** `step` for a tick; else `create`, `restore` or the method that was called. */
  readonly cause: string;
  readonly hiddenFloats: number;
  readonly hiddenDoubles: number;
  /** There was neither state nor a hash to compare. */
  readonly empty: boolean;
  /** The digest of `state()`, on sampled ticks of a simulation that has `stateBytes()`. */
  readonly sample?: number;
  readonly capture?: Capture;
}

export interface TimedMessage {
  tick: number;
  bytes: Uint8Array;
}

export interface MatchOptions {
  index: PeerIndex;
  seed: number;
  setup: unknown;
  mode: string | undefined;
  defect: string | undefined;
  differences: readonly Difference[];
  frames: number[][];
  exact: boolean;
  firstSerial: number;
  focus: Focus[];
  sampleTick: number | undefined;
}

export interface Stretch {
  toTick: number;
  commands: TimedCommand[];
  localCommands: TimedCommand[];
  faults: TimedCommand[];
  inbox: TimedMessage[];
}

/** What one simulation met in its life. */
export interface Usage {
  probes: Map<string, number>;
  effects: Difference[];
  slowestCallMs: number;
}

/** What a peer can be asked. It answers one request at a time. */
export interface PeerCalls {
  boot(options: EnvironmentOptions): { engine: string };
  /** Imports a module instance, which all later matches use. */
  load(url: string): void;
  /** Gives the names of the simulation's methods. */
  create(options: MatchOptions): string[];
  /** Gives the messages that the simulation sent. */
  play(stretch: Stretch): TimedMessage[];
  call(request: { method: string; args: unknown[] }): unknown;
  restore(request: { snapshot: unknown; tick: number }): void;
  observe(nothing: undefined): void;
  /** The digest of each part of the state, by its id. */
  digestParts(nothing: undefined): Map<string, number>;
  /** Gives null for each of these parts. */
  state(partsLeftOut: ReadonlySet<string> | undefined): unknown;
  dispose(nothing: undefined): Usage;
}

export interface Request {
  name: keyof PeerCalls;
  argument: unknown;
  /** A busy peer shows that it is alive this often. At 0 it announces every call. */
  pulseMs: number;
}

/** The call into the subject that a peer is in. */
export interface Place {
  tick: number;
  system: string;
}

interface Thrown extends Place {
  message: string;
  stack: string;
  /** The subject breaks the contract, which is bad input and not a finding. */
  isInputError: boolean;
}

/** Sightings as one flat list, which crosses between processes four times as fast. */
export type SightingCells = unknown[];

export type Reply =
  | { type: 'pulse'; place: Place }
  | { type: 'done'; value: unknown; sightings: SightingCells }
  | { type: 'thrown'; thrown: Thrown; sightings: SightingCells };
