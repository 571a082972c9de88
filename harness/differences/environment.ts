import type { Difference, EnvironmentSettings } from '../contract/differences.js';
import { TICK_MS } from './clock/time-line.js';
import { EventLoop } from './event-loop.js';
import type {
  BundleHooks,
  Chore,
  Draws,
  EnvironmentOptions,
  Hooks,
  Moment,
  NodeHost,
} from './shim.js';
import { BUNDLE_HOOKS, setMember } from './shim.js';
import { DIFFERENCE_TABLE, effectiveSettings } from './table.js';
import { type Frame, type RawCallSite, UsageLog } from './usage-log.js';
import { followStarter, reachWorkers } from './workers/reach-workers.js';

export type { EnvironmentOptions };

export interface Environment {
  readonly settings: EnvironmentSettings;
  readonly tracesCallSites: boolean;
  /** For a use that no shim sees, in a native program. */
  noteUse(difference: Difference, builtIn: string, place?: Frame): void;
  /**
   * Where a session's peers share this process, gives the next calls to one of them. Each seat has
   * its own timers and clocks, and only the odd ones have the differences.
   */
  turnTo(seat: number): void;
  /** Runs all that the latest calls have deferred, so that none of it runs in another seat. */
  leave(): Promise<void>;
  /** Lets ticks pass in which the peer gets no calls. */
  sleep(ticks: number): void;
  startImport(): void;
  startMatch(seed: number, draws: Draws): void;
  /**
   * Sets the clocks and restarts randomness, before a call into the subject. Within a match, equal
   * arguments give equal draws.
   */
  enter(tick: number, phase: number): void;
  /** Lets a tick's time pass. Returns what runs the callbacks that are then due, if any is. */
  beforeTick(tick: number): Chore | undefined;
  /** Ends the asynchronous work of a match, before it is disposed of. */
  finishWork(): Promise<void> | undefined;
  /** Resolves to whether it had the engine collect garbage, which is slow. */
  afterMatch(): Promise<boolean>;
  /**
   * True while the runtime answers a request, except when it waits for a turn itself. Any other
   * wait is then the subject's, and is served with timers and finished work.
   */
  setInSubject(isInSubject: boolean): void;
  /** Whether the latest call drew random values that this module instance has had before. */
  readonly drewAgain: boolean;
  /**
   * Whether this tick and the next are played in one turn of the event loop. The runtime must then
   * await nothing but the promises that the subject returns.
   */
  readonly isCatchingUp: boolean;
  /**
   * Whether a difference has changed an order of arrival since the import. Earlier matches count,
   * since a module may keep what one of them loaded.
   */
  readonly hasReordered: boolean;
  /** Sentences on code that this module instance has run, and that the differences did not reach. */
  takeDoubts(): string[];
  /** The differences that the subject met since this was last asked. */
  takeEffects(): Difference[];
  /** Under `traceCallSites`, the distinct places where it met them since this was last asked. */
  takeCallSites(): RawCallSite[];
}

/** The seat of a peer that has its process to itself. */
export const OWN_SEAT = 1;
const FIRST_DRAWS: Draws = { stream: 0, round: 0, repeats: true };

/** A message takes a turn, and unlike a timer it is not delayed. */
export function turnsOfPage(): () => Promise<void> {
  const { port1, port2 } = new MessageChannel();
  const waiting: (() => void)[] = [];
  Reflect.set(port1, 'onmessage', () => waiting.shift()?.());
  return () =>
    new Promise((resolve) => {
      waiting.push(resolve);
      port2.postMessage(0);
    });
}

/** Replaces this engine's built-ins for good. Call it once, before the subject is imported. */
export function installEnvironment(options: EnvironmentOptions, node?: NodeHost): Environment {
  const { differences } = options;
  const settings = effectiveSettings(differences, options.settings);
  const settingsBySeat = [effectiveSettings([], {}), { ...settings }];
  // Taken before it is replaced.
  const nextTick = node?.process.nextTick;
  const moment: Moment = {
    seat: OWN_SEAT,
    isPlain: false,
    seed: 0,
    draws: FIRST_DRAWS,
    tick: 0,
    phase: 0,
    words: 0,
    drewAgain: false,
    clockReads: 0,
  };
  const log = new UsageLog(differences, options.traceCallSites, moment);
  const loop = new EventLoop(node ?? { nextTurn: turnsOfPage() });
  const bundleHooks: BundleHooks = {};
  const shared = { settings, moment, loop, log, bundleHooks, node, pinned: options.pinned };
  const following = followStarter(shared);

  const hooks = (Object.keys(DIFFERENCE_TABLE) as Difference[]).flatMap((name): Hooks | [] => {
    const [differs, noteUse] = [differences.includes(name), log.noteFor(name)];
    const note = following?.(noteUse) ?? noteUse;
    const isOn = () => differs && !moment.isPlain;
    return DIFFERENCE_TABLE[name].install?.({ ...shared, differs, isOn, note }) ?? [];
  });
  reachWorkers(shared, options);
  setMember(globalThis, Symbol.for(BUNDLE_HOOKS), bundleHooks);
  node?.syncExports();

  const tickMs = TICK_MS * settings.clockRate;
  const tickHooks = hooks.flatMap(({ beforeTick }) => beforeTick ?? []);
  const runDue = () => loop.runDue();

  return {
    turnTo(seat) {
      loop.changeSeat(moment.seat, seat);
      moment.seat = seat;
      moment.isPlain = seat % 2 === 0;
      Object.assign(settings, settingsBySeat[seat % 2]);
    },
    // A callback of `nextTick` waits for every microtask, and costs far less than a turn.
    leave: () =>
      loop.needsTurn || !nextTick ? loop.takeTurns() : new Promise((end) => nextTick(end)),
    sleep(ticks) {
      loop.nowMs += ticks * tickMs;
    },
    startImport() {
      const peer = moment.seat === OWN_SEAT ? undefined : moment.seat;
      this.startMatch(0, { ...FIRST_DRAWS, peer });
      this.enter(0, 0);
      loop.startImport();
      log.startImport();
      for (const { startImport } of hooks) startImport?.();
    },
    startMatch(seed, draws) {
      moment.seed = seed | 0;
      moment.draws = draws;
      loop.startMatch();
      for (const { startMatch } of hooks) startMatch?.();
    },
    beforeTick(tick) {
      let chore: Chore | undefined = loop.passTick(tickMs) ? runDue : undefined;
      loop.isCatchingUp = tick % settings.ticksPerTurn !== 0;
      for (const hook of tickHooks) {
        const [earlier, later] = [chore, hook(tick)];
        if (later) chore = earlier ? () => earlier().then(later) : later;
      }
      return chore;
    },
    finishWork: () => (loop.work.length > 0 || loop.needsTurn ? loop.finishWork() : undefined),
    async afterMatch() {
      await this.finishWork();
      const collections = hooks.flatMap(({ afterMatch }) => afterMatch?.() ?? []);
      for (const collect of collections) await collect();
      return collections.length > 0;
    },
    setInSubject(isInSubject) {
      loop.isInSubject = isInSubject;
      loop.notice();
    },
    enter(tick, phase) {
      moment.tick = tick;
      moment.phase = phase | 0;
      moment.words = 0;
      moment.drewAgain = false;
      moment.clockReads = 0;
      loop.startCall();
    },
    get drewAgain() {
      return moment.drewAgain;
    },
    get isCatchingUp() {
      return loop.isCatchingUp;
    },
    get hasReordered() {
      return log.hasReordered;
    },
    takeDoubts: () => log.takeDoubts(),
    settings,
    tracesCallSites: options.traceCallSites,
    noteUse: (difference, builtIn, place) =>
      log.record({ difference, builtIn, frames: place ? [place] : [] }),
    takeEffects: () => log.takeEffects(),
    takeCallSites: () => log.takeCallSites(),
  };
}
