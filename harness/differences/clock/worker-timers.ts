import type { EventLoop } from '../event-loop.js';
import { type NodeHost, replaceMethod } from '../shim.js';

/**
 * A worker has no ticks by which a timer could fall due, so its timers stay real. Each moves the
 * clock on by its delay, so that a loop which sleeps until a time ends.
 */
export function installWorkerTimers(loop: EventLoop, { timers, timerPromises }: NodeHost): void {
  const pass = (delay: unknown) => {
    loop.waitedMs += Math.max(Number(delay) || 1, 1);
  };
  for (const owner of [globalThis, timers]) {
    for (const name of ['setTimeout', 'setInterval']) {
      replaceMethod(owner, name, (real, _, [callback, delay, ...rest]) => {
        function fire(this: unknown, ...args: unknown[]) {
          pass(delay);
          return Reflect.apply(callback as () => void, this, args);
        }
        return real(typeof callback === 'function' ? fire : callback, delay, ...rest);
      });
    }
  }
  for (const [owner, name] of [
    [timerPromises, 'setTimeout'],
    [timerPromises.scheduler, 'wait'],
  ] as const) {
    replaceMethod(owner, name, async (real, self, args) => {
      const value = await real.apply(self, args);
      pass(args[0]);
      return value;
    });
  }
}
