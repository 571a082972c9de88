import { DIFFERENCES, isProcessDifference } from '../contract/differences.js';
import { IS_NATIVE } from '../contract/driver-link.js';
import type { PeerIndex, Violation } from '../contract/property.js';
import { PEER_INDEXES } from '../contract/property.js';
import type { TimedCommand, Trial } from '../contract/scenario.js';
import { hasRoles } from '../contract/simulation.js';
import type { PeerConnection, Watchdog } from '../drivers/peer-connection.js';
import { bothPeers, PeerError } from '../drivers/peer-connection.js';
import type { Launch, PeerDriver } from '../drivers/peer-driver.js';
import { plainLaunch } from '../drivers/peer-driver.js';
import type { Isolation } from '../drivers/peer-pool.js';
import { PeerPool } from '../drivers/peer-pool.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { propertyNamed } from '../load/load-subject.js';
import { placeOfThrow } from '../load/source-maps.js';
import { shownPath } from '../plumbing/files.js';
import type { EngineCallOptions } from '../runtime/engine-calls.js';
import type { Focus } from '../runtime/protocol.js';
import type { Failure, ObservationPair } from './failure.js';
import { failureOf } from './failure.js';
import { Outcome } from './outcome.js';
import { TrialPeers } from './peers.js';
import type { RemotePlayer } from './player.js';
/** A loaded subject, with what starts its peers. */
export interface PlayableSubject extends LoadedSubject {
  driver: PeerDriver;
  /** Peers that have imported it and played nothing, for whoever first needs one like them. */
  unusedPeers?: PeerConnection[];
  /** Made on first use: the bundle of the explorer, and one of the subject that counts all branches. */
  explorerFiles(): Promise<{ programPath: string; bundlePath: string }>;
}

export interface PlayOptions extends Partial<Watchdog> {
  isolation: Isolation;
  focus?: readonly Focus[];
  traceCallSites?: boolean;
  /** For each peer, how its calls of built-ins are watched. It needs the isolation `process`. */
  engineCalls?: readonly (EngineCallOptions | undefined)[];
  showOutput?: boolean;
  /** Play the first peer in one that has played nothing yet, whatever the isolation. */
  newFirstPeer?: boolean;
  /**
   * For a failure that may not repeat, read both states while they are there: at the end of the
   * trial, or on the first tick on which they differ, which is slow.
   */
  keepsStates?: 'at-end' | 'at-once';
  /** Earlier ticks are played without being observed. */
  observesFromTick?: number;
}

/** Plays trials of one subject, one after another, on warm or new peers. */
export class Executor {
  /** How many trials have been played here. */
  plays = 0;
  /** The slowest call that has returned here. */
  slowestCallMs = 0;
  latest = new Outcome();
  /** Counts the plays in the present warm peers. */
  private round = 0;
  private readonly pool: PeerPool;
  /** Asks `legalCommands` in a peer of its own, so that the others' history stays as a trial says. */
  private referee: Executor | undefined;
  /** Peers that stand in until the end of a trial. */
  private readonly newcomers: PeerPool;

  constructor(
    readonly loaded: PlayableSubject,
    readonly timeoutMs: number,
  ) {
    this.pool = new PeerPool(loaded.driver, loaded.bundlePath, loaded.unusedPeers);
    this.newcomers = new PeerPool(loaded.driver, loaded.bundlePath);
  }

  /** Checks the trial's property. */
  play(trial: Trial, options: PlayOptions): Promise<Outcome> {
    const property = propertyNamed(this.loaded, trial.property);
    return this.use(trial, options, (peers) =>
      property.check(peers, trial.scenario, structuredClone(trial.plan)),
    );
  }

  /** Gives `drive` two peers in the trial's environment, and disposes of what it leaves live. */
  async use(
    trial: Trial,
    options: PlayOptions,
    drive: (peers: TrialPeers) => Promise<Violation | undefined>,
    indexes: readonly PeerIndex[] = PEER_INDEXES,
  ): Promise<Outcome> {
    const outcome = await this.useOnce(trial, options, drive, indexes, true);
    if (!outcome.failure?.peerError?.drewAgain) return outcome;
    // Real randomness never repeats, so a subject may rightly throw when it meets an id twice.
    // In new instances each first draw is as before, so a throw that needs no repeat stays.
    const isolation = options.isolation === 'process' ? 'process' : 'instance';
    return this.useOnce(trial, { ...options, isolation }, drive, indexes, false);
  }

  private async useOnce(
    trial: Trial,
    options: PlayOptions,
    drive: (peers: TrialPeers) => Promise<Violation | undefined>,
    indexes: readonly PeerIndex[],
    repeats: boolean,
  ): Promise<Outcome> {
    this.plays++;
    const draws = { round: options.isolation === 'warm' ? ++this.round : 0, repeats };
    const outcome = new Outcome();
    this.latest = outcome;
    let peers: TrialPeers | undefined;
    const fail = (error: unknown) => {
      if (!(error instanceof PeerError)) throw error;
      const events = [...(peers?.matchEvents() ?? []), ...outcome.events];
      outcome.failure ??= { ...this.failureOfError(trial, outcome, error), events };
    };
    try {
      const sides = indexes.map((index) => this.sideFor(index, trial, options, outcome));
      peers = new TrialPeers(this.loaded.subject, trial, await bothPeers(sides), options, draws);
      if (indexes.includes(1)) await peers.playHistory();
      const violation = await drive(peers);
      if (violation) {
        const { logs } = outcome;
        const events = [...peers.matchEvents(), ...outcome.events];
        const between = violation.between as ObservationPair | undefined;
        outcome.failure = failureOf(trial, { ...violation, between, logs, events });
        if (options.keepsStates) outcome.failure.states = await peers.keepStates();
      }
    } catch (error) {
      fail(error);
    } finally {
      await peers?.endMatch().catch(fail);
      this.newcomers.close();
    }
    if (outcome.failure && outcome.methods.includes(IS_NATIVE)) outcome.failure.native = true;
    this.slowestCallMs = Math.max(this.slowestCallMs, outcome.slowestCallMs);
    return outcome;
  }

  /** Gives `drive` a first peer's simulation of the trial's match, on tick 0, and starts no second. */
  alone(
    trial: Trial,
    drive: (player: RemotePlayer) => Promise<unknown>,
    options: PlayOptions = { isolation: 'warm' },
  ): Promise<Outcome> {
    return this.use(
      trial,
      options,
      async (peers) => void (await drive(await peers.startAlone())),
      [0],
    );
  }

  /** The commands of a trial's matches that `legalCommands` does not list when their turn comes. */
  async illegalCommands(trial: Trial): Promise<TimedCommand[]> {
    if (!this.loaded.subject.legalCommands) return [];
    this.referee ??= new Executor(this.loaded, this.timeoutMs);
    const options = { isolation: 'warm', observesFromTick: Infinity } as const;
    const illegal: TimedCommand[] = [];
    for (const match of [...trial.scenario.history, trial.scenario]) {
      const scenario = { ...trial.scenario, ...match, localCommands: [], differences: [] };
      const plain = { ...trial, engine: undefined, scenario };
      const alone = await this.referee.alone(
        plain,
        (player) => player.advanceTo(match.ticks, match.commands),
        options,
      );
      // With roles it depends on the messages, and an earlier match leaves out its own as it goes.
      const needsBoth = hasRoles(new Set(alone.methods));
      if (needsBoth && match !== trial.scenario) continue;
      const outcome = needsBoth
        ? await this.referee.use(plain, options, async (peers) => {
            await (await peers.start(scenario)).advanceTo(match.ticks);
            return undefined;
          })
        : alone;
      for (const command of outcome.illegal) illegal.push(command);
    }
    return illegal;
  }

  close(): void {
    this.round = 0;
    this.pool.close();
    this.referee?.close();
  }

  private async sideFor(index: PeerIndex, trial: Trial, options: PlayOptions, outcome: Outcome) {
    const { timeoutMs = this.timeoutMs, announce = false, hangsIn, showOutput = false } = options;
    const { differences, environment: settings } = trial.scenario;
    const launch: Launch = { ...plainLaunch(), peer: index, showOutput };
    if (index === 1) {
      launch.engine = trial.engine;
      launch.environment = {
        differences: DIFFERENCES.filter(
          (one) => isProcessDifference(one) && differences.includes(one),
        ),
        settings,
        traceCallSites: options.traceCallSites ?? false,
      };
    }
    launch.environment.engineCalls = options.engineCalls?.[index];
    const startNewPeer = () => this.newcomers.take(launch, 'process', timeoutMs);
    const peer = await (index === 0 && options.newFirstPeer
      ? startNewPeer()
      : this.pool.take(launch, options.isolation, timeoutMs));
    return {
      peer,
      watchdog: { timeoutMs, announce, hangsIn },
      outcome,
      startNewPeer,
      hasLegalCommands: this.loaded.subject.legalCommands !== undefined,
    };
  }

  private failureOfError(trial: Trial, { logs }: Outcome, { details }: PeerError): Failure {
    const { kind, peer, place, message, trace = '', thrownAt } = details;
    return failureOf(trial, {
      kind,
      ...place,
      message: `On peer ${peer}: ${message}`,
      thrownAt: thrownAt
        ? { ...thrownAt, file: shownPath(thrownAt.file) }
        : placeOfThrow(trace, this.loaded.bundlePath),
      peerError: details,
      logs,
    });
  }
}

/** Runs `work` with a new executor, and ends its peers afterwards. */
export async function withExecutor<Result>(
  loaded: PlayableSubject,
  timeoutMs: number,
  work: (executor: Executor) => Promise<Result>,
): Promise<Result> {
  const executor = new Executor(loaded, timeoutMs);
  try {
    return await work(executor);
  } finally {
    executor.close();
  }
}

/** Works through jobs with several executors at once. An error ends the rest before it is thrown. */
export async function inWorkers<Job>(
  loaded: PlayableSubject,
  { workers, timeoutMs }: { workers: number; timeoutMs: number },
  jobs: Iterable<Job>,
  work: (job: Job, executor: Executor) => Promise<unknown>,
): Promise<void> {
  const queue = jobs[Symbol.iterator]();
  const errors: unknown[] = [];
  const worker = async (executor: Executor) => {
    while (errors.length === 0) {
      const { done, value } = queue.next();
      if (done) return;
      await work(value, executor).catch((error) => errors.push(error));
    }
  };
  await Promise.all(Array.from({ length: workers }, () => withExecutor(loaded, timeoutMs, worker)));
  if (errors.length > 0) throw errors[0];
}
