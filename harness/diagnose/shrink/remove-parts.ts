import { isProcessDifference } from '../../contract/differences.js';
import { isInCall } from '../../play/failure.js';
import type { Shrinker } from './shrinker.js';
import { commandLists } from './shrinker.js';

/**
 * Removes as much of a list as it can, in ever smaller chunks from the end.
 *
 * @param current The list as it now is, since one removal can take others with it.
 */
export async function removeChunks<Item>(
  current: () => readonly Item[],
  attempt: (remaining: Item[]) => Promise<boolean>,
  largest = current().length,
): Promise<void> {
  for (let size = largest; size > 0; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let end = current().length; end > 0; end = Math.min(end - size, current().length)) {
      const start = Math.max(0, end - size);
      await attempt(current().toSpliced(start, end - start));
    }
  }
}

const COMMANDS_WORTH_GROUPING = 8;

export async function removeCommands(shrinker: Shrinker): Promise<void> {
  await removeChunks(
    () => shrinker.scenario.history,
    (history) => shrinker.attemptScenario({ history }),
  );
  for (const list of commandLists(shrinker)) {
    // Most types have no part in a failure, and they are spread all over the list.
    if (list.get().length >= COMMANDS_WORTH_GROUPING) {
      await removeChunks(
        () => [...new Set(list.get().map(({ type }) => type))],
        (types) => list.attempt(list.get().filter(({ type }) => types.includes(type))),
      );
    }
    await removeChunks(list.get, list.attempt);
  }
}

/** Turns off every difference that the failure does not need, and the other engine too. */
export async function removeDifferences(shrinker: Shrinker): Promise<void> {
  const current = () => shrinker.scenario.differences;
  const attempt = (differences: string[]) => shrinker.attemptScenario({ differences });
  // The removal of one that replaces built-ins costs a new process, so likely guesses come first.
  const { outcome, failure } = shrinker;
  // A peer that hung or died has told nothing of what it met.
  if (outcome && (!isInCall(failure) || failure.peerError?.trace !== undefined)) {
    await attempt(current().filter((difference) => outcome.effects.has(difference)));
  }
  await attempt(current().filter((difference) => !isProcessDifference(difference)));
  await removeChunks(current, attempt);
  await shrinker.attempt({ engine: undefined });
}
