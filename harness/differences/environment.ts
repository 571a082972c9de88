import type { Difference } from '../contract/differences.js';
import { TICK_MS } from './clock/time-line.js';
import { EventLoop } from './event-loop.js';
import type { NodeHost } from './node-host.js';
import {
  BUNDLE_HOOKS,
  type BundleHooks,
  type Chore,
  type Draws,
  type EnvironmentOptions,
  type Hooks,
  type Moment,
  setMember,
} from './shim.js';
import { DIFFERENCE_TABLE, effectiveSettings } from './table.js';
import { type Frame, UsageLog } from './usage-log.js';
import { followStarter, reachWorkers } from './workers/reach-workers.js';

export type { EnvironmentOptions };

export type Environment = ReturnType<typeof installEnvironment>;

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
export function installEnvironment(options: EnvironmentOptions, node?: NodeHost) {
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
    /**
     * Where a session's peers share this process, gives the next calls to one of them. Each seat has
     * its own timers and clocks, and only the odd ones have the differences.
     */
    turnTo(seat: number) {
      loop.changeSeat(moment.seat, seat);
      moment.seat = seat;
      moment.isPlain = seat % 2 === 0;
      Object.assign(settings, settingsBySeat[seat % 2]);
    },
    /** Runs all that the latest calls have deferred, so that none of it runs in another seat. */
    leave: (): Promise<void> =>
      // A callback of `nextTick` waits for every microtask, and costs far less than a turn.
      loop.needsTurn || !nextTick ? loop.takeTurns() : new Promise((end) => nextTick(end)),
    /** Lets ticks pass in which the peer gets no calls. */
    sleep(ticks: number) {
      loop.agenda.nowMs += ticks * tickMs;
    },
    startImport() {
      const peer = moment.seat === OWN_SEAT ? undefined : moment.seat;
      this.startMatch(0, { ...FIRST_DRAWS, peer });
      this.enter(0, 0);
      loop.startImport();
      log.startImport();
      for (const { startImport } of hooks) startImport?.();
    },
    startMatch(seed: number, draws: Draws) {
      moment.seed = seed | 0;
      moment.draws = draws;
      loop.startMatch();
      for (const { startMatch } of hooks) startMatch?.();
    },
    /** Lets a tick's time pass. Returns what runs the callbacks that are then due, if any is. */
    beforeTick(tick: number) {
      let chore: Chore | undefined = loop.passTick(tickMs) ? runDue : undefined;
      loop.isCatchingUp = tick % settings.ticksPerTurn !== 0;
      for (const hook of tickHooks) {
        const [earlier, later] = [chore, hook(tick)];
        if (later) chore = earlier ? () => earlier().then(later) : later;
      }
      return chore;
    },
    /** Ends the asynchronous work of a match, before it is disposed of. */
    finishWork: () =>
      loop.agenda.work.length > 0 || loop.needsTurn ? loop.finishWork() : undefined,
    /** Resolves to whether it had the engine collect garbage, which is slow. */
    async afterMatch() {
      await this.finishWork();
      const collections = hooks.flatMap(({ afterMatch }) => afterMatch?.() ?? []);
      for (const collect of collections) await collect();
      return collections.length > 0;
    },
    /**
     * True while the runtime answers a request, except when it waits for a turn itself. Any other
     * wait is then the subject's, and is served with timers and finished work.
     */
    setInSubject(isInSubject: boolean) {
      loop.isInSubject = isInSubject;
      loop.notice();
    },
    /**
     * Sets the clocks and restarts randomness, before a call into the subject. Within a match, equal
     * arguments give equal draws.
     */
    enter(tick: number, phase: number) {
      moment.tick = tick;
      moment.phase = phase | 0;
      moment.words = 0;
      moment.drewAgain = false;
      moment.clockReads = 0;
      loop.startCall();
    },
    /** Whether the latest call drew random values that this module instance has had before. */
    get drewAgain() {
      return moment.drewAgain;
    },
    /**
     * Whether this tick and the next are played in one turn of the event loop. The runtime must then
     * await nothing but the promises that the subject returns.
     */
    get isCatchingUp() {
      return loop.isCatchingUp;
    },
    /**
     * Whether a difference has changed an order of arrival since the import. Earlier matches count,
     * since a module may keep what one of them loaded.
     */
    get hasReordered() {
      return log.hasReordered;
    },
    /** Sentences on code that this module instance has run, and that the differences did not reach. */
    takeDoubts: () => log.takeDoubts(),
    settings,
    tracesCallSites: options.traceCallSites,
    /** For a use that no shim sees, in a native program. */
    noteUse: (difference: Difference, builtIn: string, place?: Frame) =>
      log.record({ difference, builtIn, frames: place ? [place] : [] }),
    /** The differences that the subject met since this was last asked. */
    takeEffects: () => log.takeEffects(),
    /** Under `traceCallSites`, the distinct places where it met them since this was last asked. */
    takeCallSites: () => log.takeCallSites(),
  };
}
