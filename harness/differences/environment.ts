import type { Difference, EnvironmentSettings } from '../contract/differences.js';
import type { Moment, NodeHost } from './shim.js';
import { DIFFERENCE_TABLE, effectiveSettings } from './table.js';
import { type RawCallSite, UsageLog } from './usage-log.js';

export interface EnvironmentOptions {
  /** None for the first peer. Those that replace no built-in are ignored. */
  differences: readonly Difference[];
  settings: Partial<EnvironmentSettings>;
  traceCallSites: boolean;
}

export interface Environment {
  /**
   * Sets the clocks and restarts randomness, before a call into the subject. Equal arguments give
   * equal draws. Until the first call it is import time, which is `enter(0, 0, 0)`.
   */
  enter(seed: number, tick: number, phase: number): void;
  /** The differences that the subject met since this was last asked. */
  takeEffects(): Difference[];
  /** Under `traceCallSites`, the distinct places where it met them since this was last asked. */
  takeCallSites(): RawCallSite[];
}

/** Replaces this engine's built-ins for good. Call it once, before the subject is imported. */
export function installEnvironment(options: EnvironmentOptions, node?: NodeHost): Environment {
  const { differences } = options;
  const settings = effectiveSettings(differences, options.settings);
  const log = new UsageLog(differences, options.traceCallSites);
  const moment: Moment = { seed: 0, tick: 0, phase: 0, draws: 0 };

  for (const name of Object.keys(DIFFERENCE_TABLE) as Difference[]) {
    const differs = differences.includes(name);
    DIFFERENCE_TABLE[name].install?.({ differs, settings, moment, note: log.noteFor(name), node });
  }
  node?.syncExports();

  return {
    enter(seed, tick, phase) {
      moment.seed = seed | 0;
      moment.tick = tick;
      moment.phase = phase | 0;
      moment.draws = 0;
    },
    takeEffects: () => log.takeEffects(),
    takeCallSites: () => log.takeCallSites(),
  };
}
