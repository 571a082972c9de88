import { type Difference, isProcessDifference } from '../../contract/differences.js';
import { removeChunks } from './remove-chunks.js';
import type { Shrinker } from './shrinker.js';

/** Turns off every difference that the failure does not need, and the other engine too. */
export async function removeDifferences(shrinker: Shrinker): Promise<void> {
  const current = () => shrinker.scenario.differences;
  const attempt = (differences: Difference[]) => shrinker.attemptScenario({ differences });
  // The removal of one that replaces built-ins costs a new process, so likely guesses come first.
  await attempt(current().filter((difference) => shrinker.effects.has(difference)));
  await attempt(current().filter((difference) => !isProcessDifference(difference)));
  await removeChunks(current, attempt);
  await shrinker.attempt({ engine: undefined });
}
