import { replaceMethod, type ShimContext } from '../shim.js';
import { engineCaller } from '../usage-log.js';

/** Sees what the subject puts off until its code has returned, which a peer that catches up runs late. */
export function watchDeferring({ differs, loop, log, note, node }: ShimContext): void {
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
