// What only Node and Bun have. Shims import none of it, so that they run in browsers too.
import { createRequire, syncBuiltinESMExports } from 'node:module';

export type NodeHost = ReturnType<typeof nodeHost>;

/** @param workerProgram The file that installs the differences in a worker. */
export function nodeHost(workerProgram?: string) {
  // An `import` would read every export, and so load what these modules put off.
  const load = createRequire(process.execPath) as typeof process.getBuiltinModule;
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
    // Bun cannot load it before the worker's own.
    workerProgram: bun ? undefined : workerProgram,
    /** Shows replaced built-ins to `import { name } from 'node:…'`. */
    syncExports: syncBuiltinESMExports,
  };
}
