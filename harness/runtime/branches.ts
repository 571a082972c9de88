/** `Symbol.for` this is the global that holds the newest module instance's branch counters. */
export const BRANCHES = 'lockcheck.branches';

const NONE = new Int32Array(0);

/** How often each branch was taken since its counter was last cleared. */
export function branchCounters(): Int32Array {
  return Reflect.get(globalThis, Symbol.for(BRANCHES)) ?? NONE;
}

/** Clears the counters, and gives the indexes of the branches that were taken. */
export function takeBranches(): number[] {
  const counters = branchCounters();
  const taken: number[] = [];
  for (let index = 0; index < counters.length; index++)
    if (counters[index] !== 0) taken.push(index);
  counters.fill(0);
  return taken;
}

/** The counters of the game's calls of randomness, clocks, inexact maths and locales. */
export function siteCounters(): readonly number[] {
  return Reflect.get(branchCounters(), 'sites') ?? [];
}
