import type { SourcePlace } from '../contract/driver-link.js';
import type { Observation, PeerIndex } from '../contract/property.js';
import type { NetworkPlan } from '../contract/session.js';
import type { Command } from '../contract/simulation.js';
import type { EnvironmentOptions } from '../differences/environment.js';
import type { Draws } from '../differences/shim.js';
import type { RawCallSite } from '../differences/usage-log.js';
import type { OrderedState } from '../state/compare-classes.js';
import type { EngineCallOptions, EngineCalls } from './engine-calls.js';
import type { Network, Trip } from './network.js';
import type { Skim } from './skimmer.js';
import type { Script, SentMessage, Stretch } from './tick.js';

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
export interface Phase {
  /** Equal for phases that correspond on the two peers, and rising through the tick. */
  order: number;
  state: OrderedState;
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
  /** The counters of the branches that were taken since the observation before, rarest first. */
  branches: number[];
}

/** An observation with what only the harness needs. Its digest is NaN if state was not read. */
export interface PeerObservation extends Observation, OrderedState {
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

export const isRead = ({ digest }: Pick<Observation, 'digest'>) => !Number.isNaN(digest);

export interface MatchOptions {
  index: PeerIndex;
  /** How many its session has, if it is in one. */
  peers?: number;
  /** The tick after which it is created. Default: 0. */
  startTick?: number;
  seed: number;
  draws: Draws;
  setup: unknown;
  mode: string | undefined;
  defect: string | undefined;
  differences: readonly string[];
  localPlayer: number;
  /** When this peer's first fault comes, if it has one. */
  faultTick?: number;
  /** Earlier ticks are played without being observed. */
  observesFromTick?: number;
  /** Without it, even a dear state is read on every tick. */
  skim?: Skim;
  /** It may get other calls than what it is compared with, and so order its Maps and Sets otherwise. */
  ignoresOrder?: boolean;
  /** Path patterns that are not read, beside those of the subject's `ignore`. */
  passedOver?: readonly string[];
  exact: boolean;
  firstSerial: number;
  focus: Focus[];
  sampleTick?: number;
}

/** A stretch, and how it is to be played. */
export interface PlayRequest {
  stretch: Stretch;
  /** This peer rules on each command as its turn comes. */
  isRefereed?: boolean;
  /** Roll back this many ticks on every tick. */
  rollbackTicks?: number;
  /** The reference's digests from the stretch's `fromTick` on. State is read wherever it was. */
  expect?: Float64Array;
  /** End the stretch on the first tick whose digest is not the expected one. */
  stops?: boolean;
}

/** What was played in place of a command that was ruled out, if anything. */
export interface Ruling {
  /** Among the stretch's commands. */
  place: number;
  instead: Command | undefined;
}

export interface PlayResult {
  tick: number;
  sent: SentMessage[];
  rulings: Ruling[];
}

export interface SessionPlan extends NetworkPlan {
  server: boolean;
  /** By peer. */
  scripts: Script[];
  /** Each peer rules on its own commands. */
  isRefereed: boolean | undefined;
  keepsTrips: boolean;
}

/** What a leg of a session tells, beside the peers' observations. */
export interface SessionNews {
  /** A ruling's place is among the commands of its peer's script. */
  rulings: (Ruling & { peer: number })[];
  /** These two are of the whole session so far. */
  hits: Network['hits'];
  trips: Trip[] | undefined;
}

export interface Leg {
  toTick: number;
  /** On this tick each input is let go, and after it there are none. */
  restTick: number;
}

/** What one simulation met in its life. */
export interface Usage {
  probes: Map<string, number>;
  effects: string[];
  slowestCallMs: number;
  /** The counters of the branches that were taken in the subject's own files. */
  branches: number[];
  /** The tick since which `isOver` has said so. */
  endTick: number | undefined;
  /** What the match cost, in the units of `WORK`. */
  work: number;
  /** Real time in the game's own calls, and in reading its state. */
  gameMs: number;
  readingMs: number;
  /** Where a dear state has its weight: path pattern → share. */
  heaviest: { pattern: string; share: number }[];
  /** Sentences for the report. */
  warnings: string[];
  /** Sentences on why a pass would prove too little. */
  doubts: string[];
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
  /** Has the seat's next match import a module instance of its own. */
  forgetInstance(nothing: undefined): void;
  /** Gives the names of the simulation's methods. */
  create(options: MatchOptions): string[];
  play(request: PlayRequest): PlayResult;
  /** Plays the matches in these seats together. A plan starts a new session. */
  playSession(request: { leg: Leg; plan?: SessionPlan; seats: number[] }): SessionNews;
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
  /** Which of the peers that share the process is meant. Its index is this modulo `PEERS_MAX`. */
  seat?: number;
  /** A busy peer shows that it is alive this often. At 0 it announces every call. */
  heartbeatMs: number;
}

/** The call into the subject that a peer is in. */
export interface Place {
  tick: number;
  system: string;
  /** Given where peers share the process. */
  peer?: number;
  /** The call has returned a large state, which the harness is reading. */
  needsTime?: boolean;
  /** The latest, so that a peer that dies of a move has said which move it was. */
  ruling?: Ruling;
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
    cells.push(each.order);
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
      order: cells[at++],
    };
    observations.push(fields as PeerObservation);
  }
}
