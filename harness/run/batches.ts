import type { Batch } from '../generate/trial-source.js';
import type { RunSettings } from './settings.js';

/**
 * Batches are long, since new peers spend their first second or two compiling the subject. But a
 * batch has one locale, zone and clock, so the first are short: even a short run then meets several.
 */
const FIRST_SIZES = [40, 60, 100];
const LATER_SIZE = 400;

/** The batches of a run or of its shard. They depend on neither the workers nor the results. */
export function* batchesOf({ runs, shard }: RunSettings): Generator<Batch> {
  const { index, count } = shard ?? { index: 1, count: 1 };
  for (let number = 0, firstScenario = 0; firstScenario < runs; number++) {
    const endScenario = Math.min(runs, firstScenario + (FIRST_SIZES[number] ?? LATER_SIZE));
    if (number % count === index - 1) yield { number, firstScenario, endScenario };
    firstScenario = endScenario;
  }
}
