/** `Symbol.for` this is the global that holds the newest module instance's branch counters. */
export const BRANCHES = 'lockcheck.branches';

const NONE = new Int32Array(0);

/** How often each branch was taken since its counter was last cleared. */
export function branchCounters(): Int32Array {
  return Reflect.get(globalThis, Symbol.for(BRANCHES)) ?? NONE;
}

/** Clears the counters, and gives a byte for each: whether its branch was taken. */
export function takeBranches(): Uint8Array {
  const counters = branchCounters();
  const taken = new Uint8Array(counters.length);
  for (let index = 0; index < counters.length; index++) if (counters[index] !== 0) taken[index] = 1;
  counters.fill(0);
  return taken;
}

/** The counters of the game's calls of randomness, clocks, inexact maths and locales. */
export function siteCounters(): readonly number[] {
  return Reflect.get(branchCounters(), 'sites') ?? [];
}
