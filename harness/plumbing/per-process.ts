// A subject's bundle has its own copy of the harness's modules, and is imported again and again.

/** One value for all copies of a module in this process, made by the first. */
export function perProcess<Value>(name: string, make: () => Value): Value {
  const shared = globalThis as Record<symbol, unknown>;
  const key = Symbol.for(`lockcheck.${name}`);
  shared[key] ??= make();
  return shared[key] as Value;
}

/** A peer's own clocks and timers are virtual. Its program takes these before it replaces them. */
export const realTime = perProcess('realTime', () => {
  const [set, clear] = [setTimeout.bind(globalThis), clearTimeout.bind(globalThis)];
  return {
    nowMs: performance.now.bind(performance),
    /** Gives what cancels it. */
    startTimer(callback: () => void, delayMs: number): () => void {
      const timer = set(callback, delayMs);
      return () => clear(timer);
    },
  };
});
