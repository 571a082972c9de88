// Work really starts at once. Only the news of its end is held, and handed over in a planned order.
import type { Work } from '../agenda.js';
import {
  type DifferenceDefinition,
  type Hooks,
  orderSetting,
  replaceMethod,
  type ShimContext,
  scramble,
  setMember,
} from '../shim.js';
import { engineCaller } from '../usage-log.js';
import { holdWorkers } from './worker-messages.js';

/** A slow disk takes this long, so a shorter timer can fire first. */
const WORK_TAKES_MS = 20;
const EXTRA_TICKS_MAX = 3;
/** The engine's modules that only pass on the subject's call. Others use these as steps of their own. */
const GO_BETWEENS = /^(node:)?(internal[:/](util|promisify|fs\/streams)|child_process)$/;
const FILE_WORK = `access appendFile chmod close copyFile cp fdatasync fstat fsync ftruncate link lstat
  mkdir mkdtemp open opendir read readdir readFile readlink readv realpath rename rm rmdir stat
  symlink truncate unlink write writeFile writev`;
const CRYPTO_WORK = `checkPrime generateKey generateKeyPair generatePrime hkdf pbkdf2 randomBytes
  randomFill randomInt scrypt sign verify`;
const SUBTLE_WORK = `decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign
  unwrapKey verify wrapKey`;
const ZLIB_WORK = `brotliCompress brotliDecompress deflate deflateRaw gunzip gzip inflate inflateRaw
  unzip zstdCompress zstdDecompress`;
const BODY_WORK = 'arrayBuffer blob bytes json text';

/** Sees what the subject puts off until its code has returned, which a peer that catches up runs late. */
function watchDeferring({ differs, loop, log, note, node }: ShimContext): void {
  const watch = (owner: object, name: string, needsTurn: () => boolean) =>
    replaceMethod(owner, name, (real, self, args) => {
      if (loop.isCatchingUp && !(log.traceCallSites && engineCaller())) note(name);
      loop.needsTurn ||= needsTurn();
      return real.apply(self, args);
    });
  const [always, never] = [() => true, () => false];

  if (differs) watch(globalThis, 'queueMicrotask', never);
  // Replacing this one slows every promise.
  if (differs && log.traceCallSites) watch(Promise.prototype, 'then', never);
  if (!node) return;
  for (const owner of [globalThis, node.timers, node.timerPromises]) {
    watch(owner, 'setImmediate', always);
  }
  watch(node.timerPromises.scheduler, 'yield', always);
  // Node's own streams call it for each write.
  watch(node.process, 'nextTick', () => loop.isInSubject && !engineCaller());
}

function installAsyncOrder(peer: ShimContext): Hooks {
  const { differs, settings, moment, loop, log, note, node } = peer;
  let started = 0;
  /** Built-ins whose work has taken too long to wait for. */
  const slow = new Set<string>();
  if (differs) {
    loop.workTakesMs = WORK_TAKES_MS;
    loop.onOvertaken = () => {
      log.hasReordered = true;
    };
  }

  function start(more: Pick<Work, 'lane' | 'isAwaited' | 'onOverdue'>): Work {
    const order = settings.asyncOrder;
    const luck = scramble(scramble(moment.seed + order) + ++started);
    const rank = order > 0 ? luck : order === 0 ? -started : started;
    const extraTicks = order > 0 ? scramble(luck) % (EXTRA_TICKS_MAX + 1) : order + 1;
    return loop.addWork({ rank, ticksLeft: 1 + extraTicks, ...more });
  }

  /** Call `end` when the work has really ended. */
  function hold(builtIn: string) {
    note(builtIn);
    const work = start({ isAwaited: !slow.has(builtIn), onOverdue: () => slow.add(builtIn) });
    return { work, end: (deliver: () => void) => loop.endWork(work, deliver) };
  }

  function holdPromise(builtIn: string, promise: Promise<unknown>, inspect?: Inspect) {
    const { end } = hold(builtIn);
    return new Promise((resolve, reject) => {
      const fulfil = (value: unknown) => {
        inspect?.(value as object);
        end(() => resolve(value));
      };
      promise.then(fulfil, (error) => end(() => reject(error)));
    });
  }

  type Inspect = (value: object) => void;
  const isForSubject = () => {
    const caller = engineCaller();
    return caller === undefined || GO_BETWEENS.test(caller);
  };

  function holdPromises(
    owner: object | undefined,
    label: string,
    names: string,
    inspect?: Inspect,
  ) {
    for (const name of owner ? names.split(/\s+/) : []) {
      replaceMethod(owner as object, name, (real, self, args) => {
        const result = real.apply(self, args);
        if (!(result instanceof Promise) || !isForSubject()) return result;
        return holdPromise(label + name, result, inspect);
      });
    }
  }

  function holdCallbacks(owner: object, label: string, names: string) {
    for (const name of names.split(/\s+/)) {
      replaceMethod(owner, name, (real, self, args) => {
        const callback = args.at(-1);
        if (typeof callback !== 'function' || !isForSubject()) return real.apply(self, args);
        const { work, end } = hold(label + name);
        const held = (...results: unknown[]) => end(() => callback(...results));
        try {
          return real.apply(self, args.with(-1, held));
        } catch (error) {
          loop.removeWork(work);
          throw error;
        }
      });
    }
  }

  /** These classes are dear to load, or cannot be named, so they are taken from their first instance. */
  const holdMethodsOnce = (className: string, names: string): Inspect => {
    let isDone = false;
    return (value) => {
      if (isDone || value?.constructor?.name !== className) return;
      isDone = true;
      holdPromises(Object.getPrototypeOf(value), `${className}.`, names);
    };
  };

  const wasm = Reflect.get(globalThis, 'WebAssembly');
  holdPromises(wasm, 'WebAssembly.', 'compile compileStreaming instantiate instantiateStreaming');
  holdPromises(globalThis.crypto.subtle, 'crypto.subtle.', SUBTLE_WORK);
  holdPromises(Blob.prototype, 'Blob.', BODY_WORK);
  holdPromises(globalThis, '', 'fetch createImageBitmap', holdMethodsOnce('Response', BODY_WORK));
  holdWorkers(peer, start);
  watchDeferring(peer);
  if (node) {
    const { fs, crypto, childProcess } = node;
    holdCallbacks(fs, 'fs.', FILE_WORK);
    holdPromises(fs.promises, 'fs.', FILE_WORK, holdMethodsOnce('FileHandle', FILE_WORK));
    holdCallbacks(crypto, 'crypto.', CRYPTO_WORK);
    holdCallbacks(node.zlib, 'zlib.', ZLIB_WORK);
    // `exec` goes through `execFile`, but the promised `execFile` does not.
    const custom = Symbol.for('nodejs.util.promisify.custom');
    const promised = Reflect.get(childProcess.execFile, custom);
    holdCallbacks(childProcess, '', 'execFile');
    setMember(childProcess.execFile, custom, (...args: unknown[]) => {
      const result = promised(...args);
      return Object.assign(holdPromise('execFile', result), { child: result.child });
    });
  }

  const restart = () => {
    started = 0;
  };
  return { startMatch: restart };
}

export const asyncOrder: DifferenceDefinition = {
  remedy:
    'Await all of the work within the call, microtasks included, and take its results in a fixed order, as Promise.all gives them.',
  remedyFor: ({ settings }) =>
    // The shrinker keeps this setting only where the failure needs it.
    settings.ticksPerTurn === undefined
      ? undefined
      : 'Do the work at once, or queue it in the state for step: a peer that catches up plays several ticks before any microtask or setImmediate.',
  settings: {
    asyncOrder: orderSetting,
    ticksPerTurn: {
      first: 1,
      simplest: 1,
      // Primes, so that a rule which runs every so many ticks is not always the last of its turn.
      choices: [7, 3, 11],
      schema: (z) => z.int().min(1),
    },
  },
  install: installAsyncOrder,
};
