import type { Difference, EnvironmentSettings } from '../contract/differences.js';
import type { Draws, Hooks, Moment, NodeHost } from './shim.js';
import { DIFFERENCE_TABLE, effectiveSettings } from './table.js';
import { type RawCallSite, UsageLog } from './usage-log.js';

export interface EnvironmentOptions {
  /** None for the first peer. Those that replace no built-in are ignored. */
  differences: readonly Difference[];
  settings: Partial<EnvironmentSettings>;
  traceCallSites: boolean;
}

export interface Environment {
  startImport(): void;
  startMatch(seed: number, draws: Draws): void;
  /**
   * Sets the clocks and restarts randomness, before a call into the subject. Within a match, equal
   * arguments give equal draws.
   */
  enter(tick: number, phase: number): void;
  /** Whether the latest call drew random values that this module instance has had before. */
  readonly drewAgain: boolean;
  /** The differences that the subject met since this was last asked. */
  takeEffects(): Difference[];
  /** Under `traceCallSites`, the distinct places where it met them since this was last asked. */
  takeCallSites(): RawCallSite[];
}

const FIRST_DRAWS: Draws = { stream: 0, round: 0, repeats: true };

/** Replaces this engine's built-ins for good. Call it once, before the subject is imported. */
export function installEnvironment(options: EnvironmentOptions, node?: NodeHost): Environment {
  const { differences } = options;
  const settings = effectiveSettings(differences, options.settings);
  const log = new UsageLog(differences, options.traceCallSites);
  const moment: Moment = {
    seed: 0,
    draws: FIRST_DRAWS,
    tick: 0,
    phase: 0,
    words: 0,
    drewAgain: false,
  };

  const hooks = (Object.keys(DIFFERENCE_TABLE) as Difference[]).flatMap((name): Hooks | [] => {
    const [differs, note] = [differences.includes(name), log.noteFor(name)];
    return DIFFERENCE_TABLE[name].install?.({ differs, settings, moment, note, node }) ?? [];
  });
  node?.syncExports();

  return {
    startImport() {
      this.startMatch(0, FIRST_DRAWS);
      this.enter(0, 0);
      for (const { startImport } of hooks) startImport?.();
    },
    startMatch(seed, draws) {
      moment.seed = seed | 0;
      moment.draws = draws;
    },
    enter(tick, phase) {
      moment.tick = tick;
      moment.phase = phase | 0;
      moment.words = 0;
      moment.drewAgain = false;
    },
    get drewAgain() {
      return moment.drewAgain;
    },
    takeEffects: () => log.takeEffects(),
    takeCallSites: () => log.takeCallSites(),
  };
}
