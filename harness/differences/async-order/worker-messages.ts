// Nobody can know whether a worker will speak. So a turn is kept for one message when it starts and
// for one after each message to it, until the worker's script has shown that it does not answer so.
import type { Work } from '../agenda.js';
import { replaceMethod, type ShimContext, watchInstances } from '../shim.js';
import { engineCaller } from '../usage-log.js';

type StartWork = (work: Pick<Work, 'lane' | 'isAwaited' | 'onOverdue'>) => Work;

interface Habits {
  speaksFirst: boolean;
  /** How many answers are expected at a time. */
  answersMax: number;
}

const HELD_EVENTS = ['message', 'messageerror', 'error', 'exit'];

/** Holds what workers say. Each one's own messages keep their order. */
export function holdWorkers({ loop, note, node }: ShimContext, start: StartWork): void {
  const habitsByScript = new Map<string, Habits>();
  const workers = new WeakMap<object, { habits: Habits; greeting?: Work }>();
  const workOf = (lane: object) => loop.agenda.work.filter((work) => work.lane === lane);
  const unansweredOf = (lane: object) => workOf(lane).filter(({ deliver }) => !deliver);
  const expectNothing = (lane: object) => {
    for (const work of unansweredOf(lane)) loop.removeWork(work);
  };
  const expect = (lane: object, learn: () => void) => {
    const onOverdue = () => {
      learn();
      expectNothing(lane);
    };
    return start({ lane, isAwaited: true, onOverdue });
  };

  function onMade(worker: object, [script]: unknown[]): void {
    note('new Worker');
    // Each object URL is new, even for the same script.
    const key = String(script).replace(/^blob:.*/, 'blob:');
    const habits = habitsByScript.get(key) ?? { speaksFirst: true, answersMax: Infinity };
    habitsByScript.set(key, habits);
    const learn = () => {
      habits.speaksFirst = false;
    };
    workers.set(worker, {
      habits,
      greeting: habits.speaksFirst ? expect(worker, learn) : undefined,
    });
  }

  function hear(lane: object, deliver: () => void): void {
    loop.endWork(unansweredOf(lane).at(0) ?? expect(lane, () => {}), deliver);
  }

  function watch(owner: object, onNew: typeof onMade): object | undefined {
    const prototype = Reflect.get(owner, 'Worker')?.prototype;
    if (!prototype) return undefined;
    watchInstances(owner, 'Worker', onNew);
    replaceMethod(prototype, 'postMessage', (real, self, args) => {
      real.apply(self, args);
      const worker = self as object;
      const known = workers.get(worker);
      if (!known) return;
      note('Worker.postMessage');
      const { habits, greeting } = known;
      if (greeting && !greeting.deliver) loop.removeWork(greeting);
      if (unansweredOf(worker).length >= habits.answersMax) return;
      expect(worker, () => {
        habits.answersMax = habits.answersMax > 1 ? 1 : 0;
      });
    });
    replaceMethod(prototype, 'terminate', (real, self, args) => {
      // A browser drops the messages that have not been handled. Node still hands them over.
      if (owner === globalThis) for (const work of workOf(self as object)) loop.removeWork(work);
      expectNothing(self as object);
      return real.apply(self, args);
    });
    return prototype;
  }

  const handedOver = new WeakSet<Event>();
  watch(globalThis, (worker, args) => {
    onMade(worker, args);
    const target = worker as EventTarget;
    target.addEventListener('message', (event) => {
      if (handedOver.has(event)) return;
      event.stopImmediatePropagation();
      const { data, ports } = event as MessageEvent;
      const copy = new MessageEvent('message', { data, ports: [...ports] as never });
      handedOver.add(copy);
      hear(worker, () => target.dispatchEvent(copy));
    });
    target.addEventListener('error', () => expectNothing(worker));
  });

  if (!node) return;
  const emitter = watch(node.workerThreads, onMade) as object;
  replaceMethod(emitter, 'emit', (real, self, args) => {
    const worker = self as object;
    if (!workers.has(worker) || !HELD_EVENTS.includes(args[0] as string)) {
      return real.apply(self, args);
    }
    hear(worker, () => real.apply(self, args));
    if (args[0] === 'exit') expectNothing(worker);
    return true;
  });
  // Node removes the listeners of a worker that has ended, and those still have news to hear.
  replaceMethod(emitter, 'removeAllListeners', (real, self, args) =>
    workers.has(self as object) && engineCaller() ? self : real.apply(self, args),
  );
}
