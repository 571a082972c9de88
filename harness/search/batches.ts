import type { RunSettings } from './settings.js';

/** Scenarios of one property that are played in order, in peers of their own. */
export interface Batch {
  property: string;
  number: number;
  firstScenario: number;
  endScenario: number;
}

/**
 * Small at first, so that a short run still meets several locales and clocks and can be shared
 * out; larger later, since each batch starts two processes and warms them up.
 */
const SIZES = [10, 20, 40, 60, 70, 100, 200];
const LATER_SIZE = 200;

/** The batches of a run or of its shard. They depend on neither the workers nor the results. */
export function* batchesOf({ runs, properties, shard }: RunSettings): Generator<Batch> {
  let firstScenario = 0;
  for (let number = 0; firstScenario < runs && properties.length > 0; number++) {
    const endScenario = Math.min(runs, firstScenario + (SIZES[number] ?? LATER_SIZE));
    for (const [place, property] of properties.entries()) {
      // Shifted by one each round, or a shard would get one property only when the counts match.
      const turn = number * properties.length + ((place + number) % properties.length);
      if (shard && turn % shard.count !== shard.index - 1) continue;
      yield { property, number, firstScenario, endScenario };
    }
    firstScenario = endScenario;
  }
}
