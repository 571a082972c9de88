import { IS_NATIVE } from '../contract/driver-link.js';
import type { Violation } from '../contract/property.js';
import type { Trial } from '../contract/scenario.js';
import { hasRoles } from '../contract/simulation.js';
import type { EnvironmentOptions } from '../differences/environment.js';
import type { PeerConnection, Watchdog } from '../drivers/peer-connection.js';
import { allPeers, PeerError } from '../drivers/peer-connection.js';
import type { PeerDriver } from '../drivers/peer-driver.js';
import { type Isolation, PeerPool } from '../drivers/peer-pool.js';
import type { LoadedSubject } from '../load/load-subject.js';
import { propertyNamed } from '../load/load-subject.js';
import { placeOfThrow } from '../load/source-maps.js';
import { shownPath } from '../plumbing/files.js';
import type { EngineCallOptions } from '../runtime/engine-calls.js';
import type { Failure, ObservationPair } from './failure.js';
import { failureOf } from './failure.js';
import { buildOf, launchOf, type Machine, machinesOf } from './machines.js';
import type { PlayedMatch } from './match.js';
import { Outcome } from './outcome.js';
import { TrialPeers, type Watching } from './peers.js';
import type { Side } from './player.js';
import { Traces } from './traces.js';

/** The version of the game that the first peer plays, where that is not today's. */
export interface EarlierVersion {
  /** The commit, or the folder's absolute path. */
  readonly id: string;
  /** As the user gave it. */
  readonly name: string;
  readonly bundlePath: string;
  /** The subject's `version`, then and now. */
  readonly versions: readonly (string | null)[];
  /** What only one version has, and so is not compared. It grows as play meets more of that. */
  readonly passedOver: readonly string[];
  /** Sentences for the report on what was left out. */
  readonly notes: readonly string[];
  /** Why a pass would prove too little. */
  readonly doubts: readonly string[];
  /** Adds to `passedOver` whatever in this failure is a matter of layout, and not of play. */
  learnFrom(executor: Executor, failure: Failure, options: PlayOptions): Promise<void>;
  /** The changed lines that ran where the peers parted, and the changed files that have no lines. */
  changesBehind(executor: Executor, failure: Failure): Promise<string[]>;
  /** @param branches Those that compared scenarios took. */
  linesRun(branches: ReadonlySet<number>): { linesRun: string[]; linesNotRun: string[] };
}

/** A loaded subject, with what starts its peers. */
export interface PlayableSubject extends LoadedSubject {
  driver: PeerDriver;
  earlier?: EarlierVersion;
  /** Peers that have imported it and played nothing, for whoever first needs one like them. */
  unusedPeers?: PeerConnection[];
  /** Made on first use: the bundle of the explorer, and one of the subject that counts all branches. */
  explorerFiles(): Promise<{ programPath: string; bundlePath: string }>;
}

export interface PlayOptions extends Partial<Watchdog>, Watching {
  isolation: Isolation;
  /** In warm peers, use the traces that the trials before have left of the same match. */
  sharesTraces?: boolean;
  traceCallSites?: boolean;
  pinned?: EnvironmentOptions['pinned'];
  /** For each peer, how its calls of built-ins are watched. It needs the isolation `process`. */
  engineCalls?: readonly (EngineCallOptions | undefined)[];
  showOutput?: boolean;
  /** Play the first peer in one that has played nothing yet, whatever the isolation. */
  newFirstPeer?: boolean;
}

/** A subject's own property may look at any digest, play a match twice, and compare any two moments. */
const FOR_OWN_PROPERTY = { skim: undefined, sharesTraces: false, ignoresOrder: true };

type Drive = (peers: TrialPeers) => Promise<Violation | undefined>;

/** Plays trials of one subject, one after another, on warm or new peers. */
export class Executor {
  /** How many trials have been played here, and what they have cost. */
  plays = 0;
  work = 0;
  /** The slowest call that has returned here. */
  slowestCallMs = 0;
  latest = new Outcome();
  /** The simulation's, once one has been created here. */
  private methods: readonly string[] = [];
  private traces = new Traces();
  private readonly pool: PeerPool;
  /** Peers that stand in until the end of a trial. */
  private readonly newcomers: PeerPool;
  private readonly assistants = new Map<string, Executor>();

  constructor(
    readonly loaded: PlayableSubject,
    readonly timeoutMs: number,
  ) {
    this.pool = new PeerPool(loaded.driver, loaded.unusedPeers);
    this.newcomers = new PeerPool(loaded.driver);
  }

  /** Checks the trial's property. */
  async play(trial: Trial, options: PlayOptions): Promise<Outcome> {
    const { earlier } = this.loaded;
    const passedOver = earlier?.passedOver.length;
    const property = propertyNamed(this.loaded, trial.property);
    const own = this.loaded.subject.properties?.includes(property) ? FOR_OWN_PROPERTY : {};
    const outcome = await this.use(trial, { ...options, ...own }, (peers) =>
      property.check(peers, trial.scenario, structuredClone(trial.plan)),
    );
    // Whoever keeps the states may report the failure, so it must not be one of layout alone.
    if (!earlier || !outcome.failure || !options.keepsStates) return outcome;
    await earlier.learnFrom(this, outcome.failure, options);
    this.latest = outcome;
    return earlier.passedOver.length === passedOver ? outcome : this.play(trial, options);
  }

  /**
   * Gives `drive` the trial's peers, and disposes of what it leaves live.
   *
   * @param count How many of the trial's machines take part, from the first.
   */
  async use(trial: Trial, options: PlayOptions, drive: Drive, count = Infinity): Promise<Outcome> {
    const machines = machinesOf(this.loaded, trial).slice(
      0,
      trial.scenario.peers ? Infinity : count,
    );
    const outcome = await this.useOnce(trial, machines, options, drive, true);
    if (!outcome.failure?.peerError?.drewAgain) return outcome;
    // Real randomness never repeats, so a subject may rightly throw when it meets an id twice.
    // In new instances each first draw is as before, so a throw that needs no repeat stays.
    const isolation = options.isolation === 'process' ? 'process' : 'instance';
    return this.useOnce(trial, machines, { ...options, isolation }, drive, false);
  }

  /** Gives `drive` the trial's match on its first machine alone, unless that waits for messages. */
  async lead(
    trial: Trial,
    options: PlayOptions,
    drive: (match: PlayedMatch) => Promise<unknown>,
  ): Promise<Outcome> {
    const count = hasRoles(new Set(this.methods)) ? Infinity : 1;
    const needsOthers = () => count === 1 && hasRoles(new Set(this.methods));
    const start: Drive = async (peers) => {
      const match = await peers.start(trial.scenario);
      this.methods = match.players[0].methods;
      if (!needsOthers()) await drive(match);
      return undefined;
    };
    const outcome = await this.use(trial, options, start, count);
    return needsOthers() ? this.lead(trial, options, drive) : outcome;
  }

  /** Another executor, with peers of its own, that lasts until this one is closed. */
  assistant(name: string): Executor {
    const assistant = this.assistants.get(name) ?? new Executor(this.loaded, this.timeoutMs);
    this.assistants.set(name, assistant);
    return assistant;
  }

  forgetTraces(): void {
    this.traces.turnTo(undefined);
  }

  close(): void {
    this.traces = new Traces();
    this.pool.close();
    for (const assistant of this.assistants.values()) assistant.close();
  }

  private async useOnce(
    trial: Trial,
    machines: Machine[],
    options: PlayOptions,
    drive: Drive,
    repeats: boolean,
  ): Promise<Outcome> {
    this.plays++;
    const isWarm = options.isolation === 'warm';
    const traces = isWarm && options.sharesTraces ? this.traces : undefined;
    this.traces.turnTo(traces && trial.scenario);
    const draws = { round: isWarm ? this.traces.round : 0, repeats };
    const outcome = new Outcome(machines.length);
    this.latest = outcome;
    let peers: TrialPeers | undefined;
    const events = () => [...(peers?.matchEvents() ?? []), ...outcome.events];
    const fail = (error: unknown) => {
      if (!(error instanceof PeerError)) throw error;
      outcome.failure ??= { ...this.failureOfError(trial, outcome, error), events: events() };
    };
    try {
      const sides = new Map<number, Side>();
      const start = async (machine: Machine) =>
        sides.set(machine.index, await this.sideFor(machine, options, { outcome, traces }));
      await allPeers(machines.filter(({ index, host }) => index === host).map(start));
      peers = new TrialPeers(this.loaded, trial, outcome, sides, options, draws);
      await peers.playHistory();
      const violation = await drive(peers);
      if (violation) {
        const between = violation.between as ObservationPair | undefined;
        const facts = { ...violation, between, logs: outcome.logs, events: events() };
        outcome.failure = failureOf(trial, facts);
        if (options.keepsStates) outcome.failure.states = await peers.keepStates();
      }
    } catch (error) {
      fail(error);
    } finally {
      await peers?.endMatch().catch(fail);
      this.newcomers.close();
    }
    if (outcome.failure && outcome.methods.includes(IS_NATIVE)) outcome.failure.native = true;
    this.work += outcome.cost.work;
    this.slowestCallMs = Math.max(this.slowestCallMs, outcome.slowestCallMs);
    return outcome;
  }

  private async sideFor(
    machine: Machine,
    options: PlayOptions,
    shared: Pick<Side, 'outcome' | 'traces'>,
  ): Promise<Side> {
    const { timeoutMs = this.timeoutMs, announce = false, hangsIn, showOutput = false } = options;
    const { index, build } = machine;
    const launch = { ...launchOf(machine), showOutput };
    launch.environment.traceCallSites = index > 0 && options.traceCallSites === true;
    launch.environment.pinned = options.pinned;
    launch.environment.engineCalls = options.engineCalls?.[index];
    const startNewPeer = () => this.newcomers.take(launch, build, 'process', timeoutMs);
    const peer = await (index === 0 && options.newFirstPeer
      ? startNewPeer()
      : this.pool.take(launch, build, options.isolation, timeoutMs));
    const watchdog = { timeoutMs, announce, hangsIn };
    const isCovered = build === this.loaded.bundlePath;
    return { ...shared, peer, watchdog, playsOn: options.playsOn, startNewPeer, isCovered };
  }

  private failureOfError(trial: Trial, { logs }: Outcome, { details }: PeerError): Failure {
    const { kind, peer, place, message, trace = '', thrownAt } = details;
    return failureOf(trial, {
      kind,
      ...place,
      message: `On peer ${peer}: ${message}`,
      thrownAt: thrownAt
        ? { ...thrownAt, file: shownPath(thrownAt.file) }
        : placeOfThrow(trace, buildOf(this.loaded, peer)),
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
