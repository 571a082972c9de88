// Budgets and strides are counted in work, which is the same on every machine, as time is not.
import { branchCounters } from './branches.js';

/** What things cost, in about 10 ns of a usual machine. A state's digest counts its own. */
export const WORK = {
  /** A call of a method, or four turns of a tight loop. */
  branch: 0.6,
  match: 3000,
  op: 10,
  /** Making an observation, sending it and comparing it. */
  observation: 150,
  /** A call that is answered by another program. */
  message: 4000,
  /** A tick on which timers or finished work need real turns of the event loop. */
  callbacks: 4000,
  /** A `create` that waits, which most often compiles or reads something. */
  loading: 150_000,
  /** A full collection, under the difference `gc`. */
  collection: 8e6,
  /** For a native program: a character that it prints, and a tick for each one of its state. */
  printed: 15,
  nativeTick: 0.25,
};

/** The work of the branches that were taken since their counters were cleared. */
export function branchWork(): number {
  const counters = branchCounters();
  let sum = 0;
  for (let index = 0; index < counters.length; index++) sum += counters[index] >>> 0;
  return WORK.branch * sum;
}
