import type { EnvironmentSettings } from './differences.js';
import type { NetworkFault } from './session.js';
import type { Command } from './simulation.js';

export interface TimedCommand extends Command {
  /** From 1. Lists are in tick order. */
  tick: number;
  /** In a session, the one peer that gets it. Without this, all do. */
  peer?: number;
  /** Set where the faulty peer of `repair-convergence` misses this command, or applies it twice. */
  fault?: 'missed' | 'doubled';
  /** Chooses a legal move to take its place, if it is not one. No trial that is checked has this. */
  orElse?: Choice;
  /** A referee leaves it out once the game has accepted another of its group. */
  group?: number;
}

/** Picks one of any list of moves. Equal choices favour the same moves. */
export interface Choice {
  /** Decides how much each type is liked. */
  taste: number;
  draw: number;
}

/** What every player of one match is given. */
export interface MatchScript {
  seed: number;
  setup?: unknown;
  mode?: string;
  ticks: number;
  /** What each of the subject's `inputs` holds until a command of its name changes it. */
  inputs?: Record<string, unknown>;
  commands: TimedCommand[];
  /** Under `local-commands`, for the second peer. */
  localCommands?: TimedCommand[];
  /** Gives an earlier match other randomness than a later one of the same seed. Default: 0. */
  stream?: number;
  /** Given if, and only if, the match is a session. */
  peers?: number;
}

/** A scenario's match, without what only some of its machines get. */
export function matchOf(scenario: MatchScript): MatchScript {
  const { seed, setup, mode, ticks, inputs, commands, peers } = scenario;
  return { seed, setup, mode, ticks, inputs, peers, commands: withoutFaults(commands) };
}

/** One test, as plain data. Nothing in it depends on the generator that made it. */
export interface Scenario extends MatchScript {
  differences: string[];
  /** The second peer's locale, zone and clock, where those differences are on. */
  environment: Partial<EnvironmentSettings>;
  localCommands: TimedCommand[];
  /** Under `frames`: the second peer's frame times after each tick, in seconds. Repeats. */
  frames: number[][];
  /** Under `history`: what the second peer's module instance plays first. */
  history: MatchScript[];
  /** Under `local-player`: who the two peers are. Default: 0 and 1. */
  localPlayers?: [number, number];
  /** Ticks on which the guided search saw something new, for a plan to aim at. No case stores them. */
  notableTicks?: number[];
  /** For `injectFault`, on the faulty peer. */
  faults: TimedCommand[];
  /** Extra ticks in transit for what is sent on each tick. Repeats; empty for none. */
  delays: number[];
  /** A session's faults, in tick order. The type of each is among the `differences`. */
  network?: NetworkFault[];
}

/** Replicated, local and earlier-match commands together. */
export function commandCount(scenario: Scenario): number {
  return [scenario, ...scenario.history].reduce(
    (sum, { commands, localCommands = [] }) => sum + commands.length + localCommands.length,
    0,
  );
}

/** The longest match. Each tick's observation is kept until the check ends. */
export const TICKS_MAX = 1_000_000;

/** A JavaScript runtime for the second peer. */
export interface Engine {
  path: string;
  /** `bun`, or `node` and its major version. A case records this, and finds it on the PATH. */
  name: string;
}

/** Everything that decides one check of one property. A case is a trial with an expectation. */
export interface Trial {
  property: string;
  scenario: Scenario;
  plan: unknown;
  defect: string | undefined;
  exact: boolean;
  /** What runs the second peer, where that is another engine. */
  engine: Engine | undefined;
  /** Path patterns that are not compared, to look past a known bug. */
  passedOver?: readonly string[];
}

export const withScenario = (trial: Trial, change: Partial<Scenario>): Trial => ({
  ...trial,
  scenario: { ...trial.scenario, ...change },
});

/** Stands for the simulation's own hash among `passedOver`. */
export const OWN_HASH = 'hash()';
/** Like any pattern, it has `state()` read in place of bytes, which have no paths. */
export const STATE_BYTES = 'stateBytes()';
/** Stands for the classes of all objects. */
export const CLASSES = '(class)';

export function faultTicksOf({ commands, faults }: Scenario): number[] {
  return [...commands.filter(({ fault }) => fault), ...faults].map(({ tick }) => tick);
}

export const byTick = (a: { tick: number }, b: { tick: number }) => a.tick - b.tick;

/** The commands as a healthy peer gets them. */
export const withoutFaults = (commands: readonly TimedCommand[]): TimedCommand[] =>
  commands.map((command) => {
    if (command.fault === undefined) return command;
    const { fault: _, ...sound } = command;
    return sound;
  });

/** The commands after one tick and up to another, of a list that is in tick order. */
export function commandsBetween<Item extends TimedCommand>(
  list: readonly Item[],
  fromTick: number,
  toTick: number,
): Item[] {
  const countUpTo = (tick: number) => {
    let [low, high] = [0, list.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (list[middle].tick <= tick) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return list.slice(countUpTo(fromTick), countUpTo(toTick));
}
