import type { RunSettings } from './settings.js';

/** Scenarios of one property that are played in order, in peers of their own. */
export interface Batch {
  property: string;
  /** Counts the property's batches, from 0. */
  number: number;
  firstScenario: number;
  endScenario: number;
}

/**
 * Batches are long, since new peers spend their first second or two compiling the subject. But a
 * batch has one locale, zone and clock, so the first property starts with short ones: even a
 * short run then meets several.
 */
const FIRST_PROPERTY_SIZES = [30, 50, 120];
const FIRST_SIZE = 200;
const LATER_SIZE = 400;

/**
 * The batches of a run or of its shard, by their first scenario. They depend on neither the
 * workers nor the results.
 */
export function* batchesOf({ runs, properties, shard }: RunSettings): Generator<Batch> {
  const next = properties.map((property) => ({ property, number: 0, firstScenario: 0 }));
  for (let turn = 0; ; turn++) {
    const lowest = Math.min(...next.map(({ firstScenario }) => firstScenario));
    if (lowest >= runs) return;
    const place = next.findIndex(({ firstScenario }) => firstScenario === lowest);
    const batch = next[place];
    const size =
      (place === 0 ? FIRST_PROPERTY_SIZES[batch.number] : undefined) ??
      (lowest === 0 ? FIRST_SIZE : LATER_SIZE);
    const endScenario = Math.min(runs, lowest + size);
    next[place] = { ...batch, number: batch.number + 1, firstScenario: endScenario };
    // Each round of shards starts one further on, or one shard could get all of the dearest property.
    const count = shard?.count ?? 1;
    const owner = ((turn + Math.floor(turn / count)) % count) + 1;
    if (owner === (shard?.index ?? 1)) yield { ...batch, endScenario };
  }
}
