// The one file of this folder that needs Node or Bun.
import { createRequire, syncBuiltinESMExports } from 'node:module';
import type { EnvironmentSettings } from '../contract/differences.js';
import type { NodeHost } from './shim.js';
import { effectiveSettings } from './table.js';

export function nodeHost(workerProgram?: string): NodeHost {
  // An `import` would read every export, and so load what these modules put off.
  const load = createRequire(process.execPath);
  const timerPromises = load('node:timers/promises');
  const { setImmediate } = timerPromises;
  const { bun } = process.versions;
  // The peer's own channel and output are pipes. Bun lists nothing.
  const isBusy = () =>
    process.getActiveResourcesInfo().some((name) => !/^(Pipe|TTY)Wrap$/.test(name));
  let collect: (() => void) | undefined;
  return {
    nextTurn: () => setImmediate(),
    isBusy: bun ? undefined : isBusy,
    collectGarbage() {
      if (bun) return Reflect.get(globalThis, 'Bun').gc(true);
      if (!collect) load('node:v8').setFlagsFromString('--expose-gc');
      collect ??= load('node:vm').runInNewContext('gc');
      collect?.();
    },
    process,
    Buffer,
    crypto: load('node:crypto'),
    os: load('node:os'),
    fs: load('node:fs'),
    timers: load('node:timers'),
    timerPromises,
    childProcess: load('node:child_process'),
    zlib: load('node:zlib'),
    url: load('node:url'),
    workerThreads: load('node:worker_threads'),
    workerProgram: bun ? undefined : workerProgram,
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
