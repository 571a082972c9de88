// How a run's budget is cut into batches, and how those are dealt to sources and shards. None of it
// depends on the workers or on any result, so the same seed always gives the same trials.

import type { ExploreBudget } from '../generate/guided.js';
import type { Batch } from '../generate/trial-source.js';
import type { RunSettings } from './settings.js';

/** `recorded`, `blind`, or the number of the guided search's island. */
export type SourceName = 'recorded' | 'blind' | number;

/** Enough to repay the start of a pair of peers. */
const RECORDINGS_PER_BATCH = 20;
/**
 * Batches are long, since new peers spend their first second or two compiling the subject. But a
 * batch has one locale, zone and clock, so the first are short: even a short run then meets several.
 */
const FIRST_BATCH_SIZE = 40;
/** A default run is one round. */
const FIRST_ROUND_SIZE = 200;
const ROUND_SIZE = 800;
/** A round with fewer guided scenarios than this gives them all to one island. */
const SPLIT_SIZE_MIN = 40;
/** More islands would each get too little to go deep. */
const ISLANDS_MAX = 16;

/** Exploring a small game then takes about as long as comparing it. */
const EXPLORED_PER_RUN = 300;
const WORK_PER_RUN = 3e6;
/**
 * What comparing one scenario may cost on average, where the budget is work. With a heavy game's
 * exploring, a default run then comes to about a minute and a half.
 */
const COMPARING_WORK = { blind: 1.2e7, guided: 3.5e7 };

/** A soak cannot be repeated anyway, so it has an island for each worker. */
function islandsOf({ runs, workers, shard }: RunSettings): number {
  if (runs === Infinity) return Math.max(2, workers) * (shard?.count ?? 1);
  return Math.min(ISLANDS_MAX, 2 * Math.max(1, Math.floor(Math.sqrt(runs / FIRST_ROUND_SIZE))));
}

/** Each round plays blindly first, since that finds a shallow bug soonest. Half of it is guided. */
function* sizesOf(settings: RunSettings, recordings: number): Generator<[SourceName, number]> {
  for (let left = recordings; left > 0; left -= RECORDINGS_PER_BATCH) {
    yield ['recorded', Math.min(left, RECORDINGS_PER_BATCH)];
  }
  let island = 0;
  const nextIsland = () => island++ % islandsOf(settings);
  for (let left = settings.runs, size = FIRST_ROUND_SIZE; left > 0; size = ROUND_SIZE) {
    const round = Math.min(left, size);
    const [blind, rest] = [Math.ceil(round / 2), Math.floor(round / 2)];
    const first =
      left === settings.runs
        ? Math.min(FIRST_BATCH_SIZE, settings.explore === 0 ? round : blind)
        : 0;
    yield ['blind', first];
    yield ['blind', blind - first];
    if (settings.explore === 0) {
      yield ['blind', Math.min(rest, round - first)];
    } else {
      const part = rest < SPLIT_SIZE_MIN ? 0 : Math.floor(rest / 2);
      yield [nextIsland(), rest - part];
      if (part > 0) yield [nextIsland(), part];
    }
    left -= round;
  }
}

function* allBatches(settings: RunSettings, recordings: number) {
  let [number, firstScenario] = [0, 0];
  for (const [source, size] of sizesOf(settings, recordings)) {
    if (size <= 0) continue;
    yield { source, number: number++, firstScenario, endScenario: firstScenario + size };
    firstScenario += size;
  }
}

/**
 * The batches of a run, or of its shard. An island stays in one shard, with its archive.
 *
 * @param propertyCount How many properties the subject supports, which share the work.
 */
export function* batchesOf(
  settings: RunSettings,
  recordings = 0,
  propertyCount = 1,
): Generator<Batch & { source: SourceName }> {
  const { index, count } = settings.shard ?? { index: 1, count: 1 };
  const lasts = new Map<SourceName, number>();
  if (settings.runs < Infinity)
    for (const { source, number } of allBatches(settings, recordings)) lasts.set(source, number);
  let turn = 0;
  for (const batch of allBatches(settings, recordings)) {
    const { source } = batch;
    const owner = typeof source === 'number' ? count - 1 - (source % count) : turn++ % count;
    // A session has more scenarios by default, and no more work for them.
    const share = FIRST_ROUND_SIZE / settings.runs / propertyCount;
    const each = COMPARING_WORK[source === 'blind' ? 'blind' : 'guided'] * share;
    const isBounded = settings.isWorkBounded && source !== 'recorded';
    const work = isBounded ? each * (batch.endScenario - batch.firstScenario) : Infinity;
    if (owner === index - 1)
      yield { ...batch, work, isLastOfSource: lasts.get(source) === batch.number };
  }
}

/** A guided batch's share of the exploring. */
export function exploreBudgetOf({ runs, explore }: RunSettings, batch: Batch): ExploreBudget {
  // It stands for twice its size in runs, since half of those are blind.
  const share = 2 * (batch.endScenario - batch.firstScenario);
  if (explore !== undefined) {
    const guided = runs === Infinity ? FIRST_ROUND_SIZE : 2 * Math.floor(runs / 2);
    return { scenarios: Math.floor((explore * share) / guided), work: Infinity };
  }
  // A short run is meant to be quick, so it explores less than its share.
  const size = share * Math.min(1, runs / FIRST_ROUND_SIZE);
  return { scenarios: Math.ceil(EXPLORED_PER_RUN * size), work: WORK_PER_RUN * size };
}
