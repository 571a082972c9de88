import { DIFFERENCES, isProcessDifference } from '../contract/differences.js';
import type { Engine, MatchScript, Scenario, TimedCommand, Trial } from '../contract/scenario.js';
import { sessionOf } from '../contract/session.js';
import type { Launch } from '../drivers/peer-driver.js';
import type { LoadedSubject } from '../load/load-subject.js';

/** A subject, and the version of it that the first peer plays if that is another. */
export type Builds = LoadedSubject & {
  earlier?: { bundlePath: string; passedOver: readonly string[] };
};

export const buildOf = ({ bundlePath, earlier }: Builds, index: number) =>
  index % 2 === 0 && earlier ? earlier.bundlePath : bundlePath;

/** All that one peer has and the others need not. */
export interface Machine {
  index: number;
  /** The index of the machine whose process it runs in. Only a session's machines share one. */
  host: number;
  /** Its place in that process, if it may share it. */
  seat: number | undefined;
  /** The bundle of the game that it runs. */
  build: string;
  engine: Engine | undefined;
  differences: readonly string[];
  environment: Scenario['environment'];
  localPlayer: number;
  frames: number[][];
  localCommands: TimedCommand[];
  /** What its module instance plays first. */
  history: MatchScript[];
}

/**
 * A trial's machines. The first is the reference, and has no difference. Only here does the harness
 * know whose a scenario's differences are: in a session, every second machine has them.
 *
 * @param scenario A property may start another than the trial's own, in the same processes.
 */
export function machinesOf(loaded: Builds, trial: Trial, scenario = trial.scenario): Machine[] {
  const { engine } = trial;
  // A tick of a session then costs no round trip.
  const isShared = trial.scenario.peers && !engine && !loaded.earlier;
  const { differences, localPlayers, peers } = scenario;
  // A session's peers take turns tick by tick, and a clock that raced would rightly time them out.
  const environment = { ...scenario.environment, ...(peers && { clockRate: 1, ticksPerTurn: 1 }) };
  const playerOf = (index: number) => {
    if (peers) return index - Number(sessionOf(loaded.subject).server);
    return differences.includes('local-player') ? (localPlayers?.[index] ?? index) : 0;
  };
  return Array.from({ length: peers ?? 2 }, (_, index): Machine => {
    const differs = index % 2 === 1;
    const own = differs ? differences : [];
    const under = <Item>(difference: string, items: Item[] = []) =>
      own.includes(difference) ? items : [];
    return {
      index,
      host: isShared ? 1 : index % 2,
      seat: (peers ?? trial.scenario.peers) ? index : undefined,
      build: buildOf(loaded, index),
      engine: differs ? engine : undefined,
      differences: own,
      environment: differs ? environment : {},
      localPlayer: playerOf(index),
      frames: under('frames', scenario.frames),
      localCommands: under('local-commands', scenario.localCommands),
      history: under('history', scenario.history).map((earlier) => ({
        ...earlier,
        localCommands: under('local-commands', earlier.localCommands),
      })),
    };
  });
}

/** The part of a machine that is fixed for the life of its process. */
export function launchOf({ index, engine, differences, environment: settings }: Machine): Launch {
  const own = DIFFERENCES.filter((one) => isProcessDifference(one) && differences.includes(one));
  const environment = { differences: own, settings, traceCallSites: false };
  return { peer: index, engine, environment, showOutput: false };
}
