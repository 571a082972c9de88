// A worker thread loads the peer's program before its own, and so gets the same differences. It
// takes the moment from the call that last sent it a message, and tells the peer what it met.
import type { MessagePort } from 'node:worker_threads';
import type { NodeHost } from '../node-host.js';
import {
  type EnvironmentOptions,
  type Moment,
  replaceConstructor,
  replaceMethod,
  type ShimContext,
  scrambleText,
  watchInstances,
} from '../shim.js';
import type { Finding } from '../usage-log.js';
import { findPower } from './find-power.js';

/** The name of a worker's plan among its environment data, and of the channel for its findings. */
const NAME = 'lockcheck.worker';

interface Plan {
  options: EnvironmentOptions;
  /** Keeps its random values apart from those of every other thread. */
  stream: number;
  madeAt: number[];
  /** Shared memory. */
  messagedAt: Int32Array;
}

type Thread = Pick<ShimContext, 'moment' | 'loop' | 'log' | 'node'>;

const cellsOf = ({ seed, tick, phase, draws }: Moment) => [
  seed,
  tick,
  phase,
  draws.stream,
  draws.round,
  Number(draws.repeats),
];

export const planOf = ({ workerThreads }: NodeHost) =>
  workerThreads.getEnvironmentData(NAME) as Plan | undefined;

const unreached = (what: string) => `The game starts ${what}, which the differences do not reach.`;

/** Passes the differences on to the workers that this thread starts, or says that it cannot. */
export function reachWorkers(thread: Thread, options: EnvironmentOptions): void {
  const { moment, log, node } = thread;
  watchInstances(globalThis, 'Worker', () => log.doubt(unreached('a web worker')));
  if (!node) return;
  const { workerThreads, workerProgram, process } = node;
  replaceMethod(node.childProcess, 'fork', (real, self, args) => {
    log.doubt(unreached('a process with fork'));
    return real.apply(self, args);
  });
  if (!workerProgram) {
    watchInstances(workerThreads, 'Worker', () => log.doubt(unreached('a worker on this engine')));
    return;
  }

  const plans = new WeakMap<object, Plan>();
  let latest: Plan | undefined;
  replaceConstructor(workerThreads, 'Worker', ([script, given]) => {
    const { execArgv = process.execArgv, eval: isCode } = { ...(given as Record<string, never>) };
    if (!latest && workerThreads.isMainThread) hearWorkers(thread, node);
    const place = options.differences.includes('libm') && findPower(script, isCode, node);
    if (place) log.doubt(`A worker uses ** in ${place}, where libm cannot reach. Use Math.pow.`);

    const madeAt = cellsOf(moment);
    const sibling = latest?.madeAt.join() === madeAt.join() ? latest : undefined;
    const stream = scrambleText(`${moment.tick} ${moment.phase}`, sibling?.stream ?? moment.seat);
    const messagedAt = new Int32Array(new SharedArrayBuffer(4 * madeAt.length));
    messagedAt.set(madeAt);
    latest = {
      options: moment.isPlain ? { ...options, differences: [] } : options,
      stream,
      madeAt,
      messagedAt,
    };
    workerThreads.setEnvironmentData(NAME, latest);
    return [script, { ...(given as object), execArgv: [...execArgv, '--require', workerProgram] }];
  });
  watchInstances(workerThreads, 'Worker', (worker: object) => plans.set(worker, latest as Plan));
  replaceMethod(workerThreads.Worker.prototype, 'postMessage', (real, self, args) => {
    plans.get(self as object)?.messagedAt.set(cellsOf(moment));
    return real.apply(self, args);
  });
}

function hearWorkers({ log }: Thread, { workerThreads }: NodeHost): void {
  const channel = new workerThreads.BroadcastChannel(NAME);
  channel.onmessage = (event) => log.record(event.data);
  channel.unref();
  const next = () => workerThreads.receiveMessageOnPort(channel as unknown as MessagePort);
  log.fetchFindings = () => {
    for (let news = next(); news; news = next()) log.record(news.message);
  };
}

type Note = ShimContext['note'];

/** Inside a worker, gives what makes a `note` set the moment first. Each shim notes before it acts. */
export function followStarter({
  moment,
  loop,
  log,
  node,
}: Thread): ((note: Note) => Note) | undefined {
  const plan = node && planOf(node);
  if (!plan) return undefined;
  const { BroadcastChannel, parentPort } = node.workerThreads;
  // Else the programs that it starts would load the peer's too.
  node.process.execArgv.splice(-2);
  const channel = new BroadcastChannel(NAME).unref();
  log.passOn = (finding: Finding) => channel.postMessage(finding);
  // It has no ticks: it is always in a call.
  loop.isInSubject = true;
  let [cells, isListening] = [[] as number[], false];

  return (note) => (builtIn) => {
    // Messages can be sent while it is still starting, which they must not affect.
    isListening ||= Boolean(parentPort?.listenerCount('message'));
    const current = isListening ? plan.messagedAt : plan.madeAt;
    if (current.some((cell, at) => cell !== cells[at])) {
      cells = [...current];
      const [seed, tick, phase, stream, round, repeats] = cells;
      const draws = { stream: stream ^ plan.stream, round, repeats: repeats === 1 };
      Object.assign(moment, { seed, tick, phase, draws, words: 0, clockReads: 0 });
      loop.waitedMs = 0;
      // What it meets again, it reports again.
      log.takeEffects();
      log.takeCallSites();
    }
    note(builtIn);
  };
}
