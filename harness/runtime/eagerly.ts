// The runtime waits only where a subject answers with a promise. A peer that catches up must not
// let microtasks run between its ticks, and awaiting every call would halve the guided search.
import type { Awaitable } from '../contract/simulation.js';

/** A call that has not returned yet, if it has not. */
export type Pending = Promise<unknown> | undefined;

export const pendingOf = (result: unknown): Pending =>
  typeof (result as Pending)?.then === 'function' ? Promise.resolve(result) : undefined;

export const andThen = (pending: Pending, next: () => Pending): Pending =>
  pending ? pending.then(next) : next();

/** Runs steps that `yield` where an async function would `await`. What is no promise costs no turn. */
export function eagerly<Result>(
  steps: Generator<unknown, Result, unknown>,
  given?: unknown,
): Awaitable<Result> {
  for (let next = steps.next(given); ; next = steps.next(next.value)) {
    if (next.done) return next.value;
    const pending = pendingOf(next.value);
    if (pending) return pending.then((value) => eagerly(steps, value));
  }
}
