import type { Timer } from '../agenda.js';
import type { NodeHost } from '../node-host.js';
import { replaceMethod, type ShimContext } from '../shim.js';
import { engineCaller } from '../usage-log.js';

const DELAY_MS_MAX = 2 ** 31 - 1;
/** Far from a browser's own, which `clearTimeout` must still reach. */
const FIRST_ID = 2 ** 30;

/** The HTML standard slows a chain of timers from this depth on. */
const NESTING_MAX = 5;
const NESTED_DELAY_MS_MIN = 4;

type Callback = (...args: unknown[]) => void;
type WaitOptions = { signal?: AbortSignal };

/** Node and Bun take 0 for 1, so that the two fire in the order in which they were set. */
function delayInNode(delay: unknown): number {
  const delayMs = Math.trunc(Number(delay));
  return delayMs >= 1 && delayMs <= DELAY_MS_MAX ? delayMs : 1;
}

function delayInPage(delay: unknown, nesting: number): number {
  return Math.max(Number(delay) | 0, nesting > NESTING_MAX ? NESTED_DELAY_MS_MIN : 0);
}

/** Node's `Timeout`. A browser gives only the number. */
function timeoutClass({ loop, node }: ShimContext, byId: Map<number, { close(): void }>) {
  const delayOf = node ? delayInNode : delayInPage;
  let nextId = FIRST_ID;
  return class Timeout {
    #id = 0;
    #hasRef = true;
    #isClosed = false;
    readonly #timer: Timer;
    readonly #delay: unknown;

    constructor(callback: Callback, delay: unknown, args: unknown[], repeats: boolean) {
      this.#delay = delay;
      const fire = () => {
        if (repeats) this.refresh();
        else byId.delete(this.#id);
        callback.apply(this, args);
      };
      this.#timer = { dueMs: loop.agenda.nowMs + delayOf(delay, loop.nesting), fire };
      loop.addTimer(this.#timer);
    }

    refresh() {
      loop.agenda.removeTimer(this.#timer);
      this.#timer.dueMs = loop.agenda.nowMs + delayOf(this.#delay, loop.nesting);
      if (!this.#isClosed) loop.addTimer(this.#timer);
      return this;
    }

    close() {
      this.#isClosed = true;
      byId.delete(this.#id);
      loop.agenda.removeTimer(this.#timer);
      return this;
    }

    // The peer lives on in any case, so these change nothing else.
    ref() {
      this.#hasRef = true;
      return this;
    }

    unref() {
      this.#hasRef = false;
      return this;
    }

    hasRef() {
      return this.#hasRef;
    }

    [Symbol.toPrimitive]() {
      this.#id ||= nextId++;
      byId.set(this.#id, this);
      return this.#id;
    }

    [Reflect.get(Symbol, 'dispose') as symbol]() {
      this.close();
    }
  };
}

/** Puts the subject's timers on the loop. The engine's own modules keep real ones. */
export function installTimers(peer: ShimContext): void {
  const { note, node } = peer;
  const byId = new Map<number, { close(): void }>();
  const Timeout = timeoutClass(peer, byId);

  for (const owner of node ? [globalThis, node.timers] : [globalThis]) {
    for (const kind of ['Timeout', 'Interval']) {
      replaceMethod(owner, `set${kind}`, (real, _, args) => {
        const [callback, delay, ...rest] = args;
        if (typeof callback !== 'function' || engineCaller()) return real.apply(globalThis, args);
        note(`set${kind}`);
        const timeout = new Timeout(callback as Callback, delay, rest, kind === 'Interval');
        return node ? timeout : Number(timeout);
      });
      replaceMethod(owner, `clear${kind}`, (real, _, [timer]) => {
        const isId = typeof timer === 'number' || typeof timer === 'string';
        const known = timer instanceof Timeout ? timer : isId && byId.get(Number(timer));
        if (known) known.close();
        else real.call(globalThis, timer);
      });
    }
  }

  replaceMethod(AbortSignal, 'timeout', (_real, _self, [delay]) => {
    note('AbortSignal.timeout');
    const controller = new AbortController();
    const reason = new DOMException('The operation was aborted due to timeout', 'TimeoutError');
    new Timeout(() => controller.abort(reason), delay, [], false);
    return controller.signal;
  });

  if (!node) return;
  const promises = node.timerPromises;
  const realSleep = promises.setTimeout;
  const sleep = (delay: unknown, value: unknown, options?: WaitOptions) =>
    new Promise((resolve) => {
      note('setTimeout');
      const signal = options?.signal;
      // The real function rejects at once, and with the right error.
      const abort = () => {
        timeout.close();
        resolve(realSleep(1, value, options));
      };
      const end = () => {
        signal?.removeEventListener('abort', abort);
        resolve(value);
      };
      const timeout = new Timeout(end, delay, [], false);
      if (signal?.aborted) abort();
      else signal?.addEventListener('abort', abort, { once: true });
    });
  replaceMethod(promises, 'setTimeout', (_real, _self, [delay, value, options]) =>
    sleep(delay, value, options as WaitOptions),
  );
  replaceMethod(promises.scheduler, 'wait', (_real, _self, [delay, options]) =>
    sleep(delay, undefined, options as WaitOptions),
  );
  replaceMethod(promises, 'setInterval', async function* (_real, _self, [delay, value, options]) {
    for (;;) yield await sleep(delay, value, options as WaitOptions);
  });
}

/**
 * A worker has no ticks by which a timer could fall due, so its timers stay real. Each moves the
 * clock on by its delay, so that a loop which sleeps until a time ends.
 */
export function installWorkerTimers(
  { loop }: ShimContext,
  { timers, timerPromises }: NodeHost,
): void {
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
