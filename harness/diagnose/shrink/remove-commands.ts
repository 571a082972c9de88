import { commandLists } from './command-lists.js';
import { removeChunks } from './remove-chunks.js';
import type { Shrinker } from './shrinker.js';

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
