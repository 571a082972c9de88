import { constants } from 'node:os';

/** npm and tsx pass on a signal that the terminal has sent here too. */
const ECHO_MS = 1000;

let windDown: ((status: number) => void) | undefined;
let askedMs = -Infinity;

/** Dying of a signal would skip the exit handlers, which end the peers and remove the bundles. */
export function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (performance.now() - askedMs < ECHO_MS) return;
      const status = 128 + constants.signals[signal];
      if (windDown === undefined) process.exit(status);
      askedMs = performance.now();
      windDown(status);
      windDown = undefined;
    });
  }
}

/** Has the next signal call this instead of ending the process. */
export function onFirstSignal(handler: typeof windDown): void {
  windDown = handler;
}
