import type { SourcePlace } from '../contract/driver-link.js';
import type { Observation, PeerIndex } from '../contract/property.js';
import type { TimedCommand } from '../contract/scenario.js';
import type { Command } from '../contract/simulation.js';
import type { EnvironmentOptions } from '../differences/environment.js';
import type { Draws } from '../differences/shim.js';
import type { RawCallSite } from '../differences/usage-log.js';
import type { DigestedState } from '../state/compare-classes.js';
import type { EngineCallOptions, EngineCalls } from './engine-calls.js';

/** Asks a peer for more than a digest at one of its observations. */
export interface Focus {
  peer: PeerIndex;
  serial: number;
  /** Digest this after each phase that leads up to the observation. */
  phases?: 'state' | 'hash';
  /** Also keep the state as it was after the phase of this order. */
  stateAtOrder?: number;
  positions?: boolean;
  /** Also keep the simulation object's own fields, which may be more than its state. */
  fields?: boolean;
}

/** One call or marked system within a tick. */
export interface Phase extends DigestedState {
  /** Equal for phases that correspond on the two peers, and rising through the tick. */
  order: number;
  system: string;
  callSites: RawCallSite[];
}

export interface Capture {
  state: unknown;
  positions?: Record<string, readonly [number, number]>;
  fields?: unknown;
  phases: Phase[];
  stateAtOrder?: unknown;
  /** Shims that were used before these phases, latest first. */
  earlierCallSites: RawCallSite[];
}

/** An observation with what only the harness needs. */
export interface PeerObservation extends Observation, DigestedState {
  readonly peer: PeerIndex;
  /** Counts this peer's observations within one trial, so that a second run can find it again. */
  readonly serial: number;
  /** `step` for a tick; else `create`, `restore` or the method that was called. */
  readonly cause: string;
  /** What was given to `peer.repaired` since the observation before, if anything. */
  readonly repaired?: string;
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
  draws: Draws;
  setup: unknown;
  mode: string | undefined;
  defect: string | undefined;
  differences: readonly string[];
  frames: number[][];
  localPlayer: number;
  /** When this peer's first fault comes, if it has one. */
  faultTick?: number;
  /** Earlier ticks are played without being observed. */
  observesFromTick?: number;
  /** For the guided search: a call that returns no promise is not awaited. */
  isHurried?: boolean;
  exact: boolean;
  firstSerial: number;
  focus: Focus[];
  sampleTick: number | undefined;
}

export interface Stretch {
  toTick: number;
  /** What each input holds as the stretch begins. */
  inputs: Record<string, unknown>;
  /** Leave out each command that `legalCommands` does not list. */
  dropsIllegal?: boolean;
  /** Roll back this many ticks on every tick. */
  rollbackTicks?: number;
  commands: TimedCommand[];
  localCommands: TimedCommand[];
  faults: TimedCommand[];
  inbox: TimedMessage[];
}

export interface StretchResult {
  sent: TimedMessage[];
  /** Under `dropsIllegal`, the commands that were left out, by their place in the stretch's. */
  illegal: number[];
}

/** What one simulation met in its life. */
export interface Usage {
  probes: Map<string, number>;
  effects: string[];
  slowestCallMs: number;
  /** A byte for each branch of the subject's own files: whether it was taken. */
  branches: Uint8Array;
  /** `isOver` said so. */
  hasEnded: boolean;
  /** Sentences for the report. */
  warnings: string[];
  /** Differences that could not reach it. */
  unreached: string[];
  /** The patterns of `ignore` that covered something. */
  ignored: string[];
  /** Patterns of the paths at which state held functions. */
  functions: string[];
  engineCalls?: EngineCalls;
}

export interface BootOptions extends EnvironmentOptions {
  engineCalls?: EngineCallOptions;
}

/** What a peer can be asked. It answers one request at a time. */
export interface PeerCalls {
  boot(options: BootOptions): { engine: string };
  /** Imports a module instance, which all later matches use. */
  load(url: string): void;
  /** Gives the names of the simulation's methods. */
  create(options: MatchOptions): string[];
  play(stretch: Stretch): StretchResult;
  legalCommands(nothing: undefined): readonly Command[];
  call(request: { method: string; args: unknown[] }): unknown;
  restore(request: { snapshot: unknown; tick: number }): void;
  observe(nothing: undefined): void;
  /** The digest of each part of the state, by its id. */
  digestParts(nothing: undefined): Map<string, number>;
  /** Gives null for each of these parts. */
  state(partsLeftOut: ReadonlySet<string> | undefined): unknown;
  dispose(nothing: undefined): Usage;
  /** Imports a class that plays matches from inside the peer, and makes one of it. */
  extend(request: { url: string; options: unknown }): void;
  callExtension(request: { method: string; argument: unknown }): unknown;
}

export interface Request {
  name: keyof PeerCalls;
  argument: unknown;
  /** A busy peer shows that it is alive this often. At 0 it announces every call. */
  heartbeatMs: number;
}

/** The call into the subject that a peer is in. */
export interface Place {
  tick: number;
  system: string;
  /** The call has returned a large state, which the harness is reading. */
  needsTime?: boolean;
}

interface Thrown {
  place: Place;
  message: string;
  stack: string;
  /** Where a native program crashed. */
  thrownAt?: SourcePlace;
  /** The subject breaks the contract, which is bad input and not a failure. */
  isInputError: boolean;
  /** Nothing awaited it. */
  isStray: boolean;
  /** The call had random values that this module instance has had before. */
  drewAgain: boolean;
}

/** Observations as one flat list, which crosses between processes four times as fast. */
export type FlatObservations = unknown[];

export type Reply =
  | { type: 'heartbeat'; place: Place }
  | { type: 'done'; value: unknown; observations: FlatObservations }
  | { type: 'thrown'; thrown: Thrown; observations: FlatObservations };

export function flatten(observations: readonly PeerObservation[]): FlatObservations {
  const cells: FlatObservations = [];
  for (const each of observations) {
    cells.push(each.peer, each.serial, each.tick, each.cause, each.digest, each.hash);
    cells.push(each.position, each.detected, each.hiddenFloats, each.hiddenDoubles);
    cells.push(each.empty, each.sample, each.capture, each.repaired, each.classes, each.mayBePlain);
  }
  return cells;
}

/** Appends the observations that `flatten` was given. */
export function unflatten(cells: FlatObservations, observations: PeerObservation[]): void {
  for (let at = 0; at < cells.length; ) {
    const fields: Record<keyof PeerObservation, unknown> = {
      peer: cells[at++],
      serial: cells[at++],
      tick: cells[at++],
      cause: cells[at++],
      digest: cells[at++],
      hash: cells[at++],
      position: cells[at++],
      detected: cells[at++],
      hiddenFloats: cells[at++],
      hiddenDoubles: cells[at++],
      empty: cells[at++],
      sample: cells[at++],
      capture: cells[at++],
      repaired: cells[at++],
      classes: cells[at++],
      mayBePlain: cells[at++],
    };
    observations.push(fields as PeerObservation);
  }
}

const STAGE_SIZE = 1_000_000;

/**
 * The parts of a tick, in order. A call's stage plus its index in the stage names it on both
 * peers: it seeds virtual randomness, and lines the peers up when a tick is explained.
 */
export const STAGE = {
  start: 1 * STAGE_SIZE,
  call: 2 * STAGE_SIZE,
  frame: 3 * STAGE_SIZE,
  callbacks: 3.5 * STAGE_SIZE,
  receive: 4 * STAGE_SIZE,
  apply: 5 * STAGE_SIZE,
  local: 6 * STAGE_SIZE,
  fault: 7 * STAGE_SIZE,
  mark: 8 * STAGE_SIZE,
  step: 9 * STAGE_SIZE,
  send: 10 * STAGE_SIZE,
  observe: 11 * STAGE_SIZE,
} as const;
