import type { Difference } from '../contract/differences.js';
import { effectiveSettings } from './effective-settings.js';
import type { EnvironmentSettings } from './settings.js';

/** Variables for a peer's process, so that it takes no zone or locale from the machine. */
export function processVariables(
  differences: readonly Difference[],
  settings: Partial<EnvironmentSettings>,
): Record<string, string> {
  const { locale, timezone } = effectiveSettings(differences, settings);
  const { language, region } = new Intl.Locale(locale);
  const posixLocale = `${region ? `${language}_${region}` : language}.UTF-8`;
  return {
    TZ: timezone,
    LC_ALL: posixLocale,
    LANG: posixLocale,
    // A tail call would drop the caller of a shim from Bun's stack.
    BUN_JSC_useTailCalls: '0',
  };
}
