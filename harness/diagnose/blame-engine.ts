import { OWN_ENGINE } from '../drivers/find-engine.js';
import { locateFrame } from '../load/source-maps.js';
import type { Executor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { shownPath } from '../plumbing/files.js';
import type { Disagreement, EngineCallOptions } from '../runtime/engine-calls.js';
import { PATIENCE } from './confirm.js';

/** Each takes plays in new processes, and the latest sites are the likeliest. */
const SUSPECTS_MAX = 12;
/** What a report has room for. */
const CALLS_MAX = 3;
/** Watched calls are many times slower than plain ones. */
const WATCHING_FACTOR = 5;

/**
 * The calls of built-ins that the failure follows: it goes when the second peer is given the first
 * peer's results, and comes back when that call site alone keeps its own.
 */
async function culpritCalls(executor: Executor, { trial, kind }: Failure) {
  const timeoutMs = executor.timeoutMs * PATIENCE * WATCHING_FACTOR;
  const play = (first?: EngineCallOptions, second?: EngineCallOptions) =>
    executor.play(trial, { isolation: 'process', timeoutMs, engineCalls: [first, second] });
  const { results } = (await play({})).engineCalls;
  const keeping = async (kept: EngineCallOptions['kept'], keptMax?: number) => {
    const { failure, engineCalls } = await play(undefined, { results, kept, keptMax });
    return failure?.kind === kind ? engineCalls.disagreements : undefined;
  };
  const suspects = await keeping('all');
  if (!suspects?.size || (await keeping([]))) return [];

  const culprits: Disagreement[] = [];
  for (const site of [...suspects.keys()].slice(-SUSPECTS_MAX)) {
    let culprit = (suspects.size === 1 ? suspects : await keeping([site]))?.get(site);
    // Rounding swallows most disagreements. The one to show is that with which the failure starts.
    for (let harmless = 0; culprit && culprit.count > harmless + 1; ) {
      const tried: number = harmless === 0 ? 1 : (harmless + culprit.count) >> 1;
      const earlier: Disagreement | undefined = (await keeping([site], tried))?.get(site);
      if (earlier) culprit = earlier;
      else harmless = tried;
    }
    if (culprit && culprits.push(culprit) >= CALLS_MAX) break;
  }
  return culprits;
}

/** Says of a failure that has been shown to need its engine that it does, and in which calls. */
export async function blameEngine(executor: Executor, failure: Failure): Promise<Failure> {
  const needed = failure.trial.engine?.name;
  if (needed === undefined) return failure;
  const culprits = failure.kind === 'hang' ? [] : await culpritCalls(executor, failure);
  const calls = culprits.flatMap(({ call, results, frames }) => {
    const place = frames
      .map((frame) => locateFrame(frame, executor.loaded.bundlePath))
      .find(Boolean);
    return place ? { call, results, ...place, file: shownPath(place.file) } : [];
  });
  return { ...failure, engine: { first: OWN_ENGINE, needed, calls } };
}
