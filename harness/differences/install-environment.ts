import { syncBuiltinESMExports } from 'node:module';
import type { Difference } from '../contract/differences.js';
import { installClock } from './clock.js';
import { effectiveSettings } from './effective-settings.js';
import { installLibm } from './libm.js';
import { installLocale } from './locale.js';
import type { Moment } from './moment.js';
import { installRandom } from './random.js';
import type { EnvironmentSettings } from './settings.js';
import { installSort } from './sort.js';
import { installTimezone } from './timezone.js';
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

/** Replaces this process's built-ins for good. Call it once, before the subject is imported. */
export function installEnvironment(options: EnvironmentOptions): Environment {
  const { differences } = options;
  const settings = effectiveSettings(differences, options.settings);
  const log = new UsageLog(differences, options.traceCallSites);
  const moment: Moment = { seed: 0, tick: 0, phase: 0, draws: 0 };

  installRandom(moment, differences.includes('random'), log.noteFor('random'));
  installClock(moment, settings, log.noteFor('clock'));
  installLocale(settings.locale, differences.includes('locale'), log.noteFor('locale'));
  installTimezone(settings.timezone, differences.includes('timezone'), log.noteFor('timezone'));
  if (differences.includes('libm')) installLibm(log.noteFor('libm'));
  if (differences.includes('sort')) installSort(log.noteFor('sort'));
  syncBuiltinESMExports();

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
