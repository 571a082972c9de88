// The one file of this folder that needs Node or Bun.
import { createRequire, syncBuiltinESMExports } from 'node:module';
import type { EnvironmentSettings } from '../contract/differences.js';
import type { NodeHost } from './shim.js';
import { effectiveSettings } from './table.js';

export function nodeHost(): NodeHost {
  // An `import` would read every export, and so load what these modules put off.
  const load = createRequire(process.execPath);
  return {
    process,
    Buffer,
    crypto: load('node:crypto'),
    os: load('node:os'),
    syncExports: syncBuiltinESMExports,
  };
}

/** Variables for a peer's process, so that it takes no zone or locale from the machine. */
export function processVariables(
  differences: readonly string[],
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
