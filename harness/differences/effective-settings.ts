import type { Difference } from '../contract/differences.js';
import { type EnvironmentSettings, FIRST_PEER_SETTINGS, settingsForBatch } from './settings.js';

/** What a peer really has: a setting counts only while its difference is on. */
export function effectiveSettings(
  differences: readonly Difference[],
  settings: Partial<EnvironmentSettings>,
): EnvironmentSettings {
  const choose = <Key extends keyof EnvironmentSettings>(difference: Difference, key: Key) =>
    differences.includes(difference)
      ? (settings[key] ?? settingsForBatch(0)[key])
      : FIRST_PEER_SETTINGS[key];
  return {
    locale: choose('locale', 'locale'),
    timezone: choose('timezone', 'timezone'),
    clockRate: choose('clock', 'clockRate'),
    clockOffsetMs: choose('clock', 'clockOffsetMs'),
  };
}
