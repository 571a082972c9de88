import type { Trial } from '../contract/scenario.js';
import { commandCount } from '../contract/scenario.js';
import type { Isolation } from '../drivers/peer-pool.js';
import { ISOLATIONS } from '../drivers/peer-pool.js';
import type { Executor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { blameEngine } from './blame-engine.js';
import { confirm } from './confirm.js';
import { explain, focusOn, withPath } from './explain.js';
import { rearrange } from './shrink/rearrange.js';
import { removeCommands, removeDifferences } from './shrink/remove-parts.js';
import { searchShorter } from './shrink/search-shorter.js';
import { cutTailLoosely, shortenTime } from './shrink/shorten-time.js';
import type { ShrinkOptions } from './shrink/shrinker.js';
import { Shrinker } from './shrink/shrinker.js';
import { mergeLabels, renumberLabels } from './shrink/simplify-labels.js';
import {
  aimPlan,
  simplifyArguments,
  simplifyPlan,
  simplifySettings,
} from './shrink/simplify-values.js';
export interface DiagnosisOptions extends Omit<ShrinkOptions, 'isolation'> {
  /** False for a stored case, which is explained as it stands. */
  shrinks?: boolean;
  /** Those of the run, which may be tried in place of the trial's own. */
  differences?: readonly string[];
}

/** A failure must show in this many plays in a row before it is shrunk, */
const REPEATS_TO_START = 2;
/** and in this many more, and in none of as many without each difference, before that is blamed. */
const REPEATS_TO_BLAME = 5;
const FLAKY_REPLAYS = 9;

const mayAllocate = (difference: string) =>
  ['history', 'frames', 'local-commands'].includes(difference);

async function cut(shrinker: Shrinker): Promise<void> {
  await cutTailLoosely(shrinker);
  await aimPlan(shrinker);
  await simplifyPlan(shrinker);
  await removeCommands(shrinker);
  await mergeLabels(shrinker);
}

async function shrink(shrinker: Shrinker): Promise<void> {
  await cut(shrinker);
  // Only now, since each new process plays its first scenario slowly.
  await removeDifferences(shrinker);
  await searchShorter(shrinker, cut);
  await rearrange(shrinker);
  // Simpler values and timing can free a command, and a command gone can free the values.
  for (let count = Infinity; commandCount(shrinker.scenario) < count; ) {
    count = commandCount(shrinker.scenario);
    await simplifySettings(shrinker);
    await simplifyArguments(shrinker);
    await shortenTime(shrinker);
    await aimPlan(shrinker);
    await simplifyPlan(shrinker);
    await removeCommands(shrinker);
  }
  await removeDifferences(shrinker);
  await renumberLabels(shrinker);
  await shrinker.attempt({ defect: undefined });
}

/** Whether the failure follows its differences: it always shows with them, and never without one. */
async function hasEvidence(shrinker: Shrinker): Promise<boolean> {
  const { best, scenario } = shrinker;
  const repeats = shrinker.failure.kind === 'hang' ? REPEATS_TO_START : REPEATS_TO_BLAME;
  if (!(await shrinker.always('shows', best, repeats))) return false;
  const controls = scenario.differences.map((difference): Trial => {
    const differences = scenario.differences.filter((other) => other !== difference);
    return { ...best, scenario: { ...scenario, differences } };
  });
  if (best.engine) controls.push({ ...best, engine: undefined });
  for (const control of controls) {
    if (!(await shrinker.always('hides', control, repeats))) return false;
  }
  return true;
}

/** Warm peers are fastest, but they carry module state from one candidate to the next. */
async function isolationsFor(executor: Executor, failure: Failure): Promise<readonly Isolation[]> {
  const { differences, history } = failure.trial.scenario;
  if (history.length === 0) return ISOLATIONS;
  const probe = new Shrinker(executor, failure, { isolation: 'instance', signal: undefined });
  const others = differences.filter((difference) => difference !== 'history');
  return ISOLATIONS.slice((await probe.attemptScenario({ differences: others })) ? 0 : 1);
}

/** A failure that comes and goes: it keeps its path and values, and blames nothing. */
export async function asFlaky(executor: Executor, seen: Failure): Promise<Failure> {
  const { loaded } = executor;
  let failure = seen.patterns ? seen : withPath(loaded, seen);
  let showings = 1;
  for (let replay = 0; replay < FLAKY_REPLAYS; replay++) {
    const again = await executor.play(seen.trial, { isolation: 'warm', keepsStates: 'at-once' });
    if (again.failure?.kind !== seen.kind) continue;
    showings++;
    if (again.failure.states || failure.path === null) failure = withPath(loaded, again.failure);
  }
  const often = `A ${seen.kind} showed in ${showings} of ${FLAKY_REPLAYS + 1} plays of this scenario, so no difference is blamed.`;
  const message = [often, failure.message ?? []].flat().join(' ');
  return { ...failure, kind: 'flaky', message, differences: [], callSites: [] };
}

async function diagnoseOnce(executor: Executor, seen: Failure, options: DiagnosisOptions) {
  const { signal, shrinks = true } = options;
  let start = seen;
  for (const isolation of await isolationsFor(executor, start)) {
    const shrinker = new Shrinker(executor, start, { ...options, isolation });
    if (!(await shrinker.always('shows', start.trial, REPEATS_TO_START))) continue;
    // Whatever else allocates moves a native program's addresses too, but is not the cause.
    if (
      start.native &&
      start.trial.scenario.differences.some(mayAllocate) &&
      options.differences?.includes('memory')
    ) {
      await shrinker.attemptScenario({ differences: ['memory'] });
    }
    await (shrinks ? shrink : removeDifferences)(shrinker);
    // An interrupted shrinker has left differences on that play no part.
    const isProven = !signal?.aborted && (await hasEvidence(shrinker));
    const confirmed = await confirm(executor, shrinker.best, {
      announce: start.kind === 'hang',
      focus: focusOn(shrinker.failure.between),
      traceCallSites: true,
    });
    // What is left may fail with no snapshot or fault at all, which is the same bug at its root.
    if (!confirmed || (confirmed.property === start.property && confirmed.kind !== start.kind))
      continue;
    start = await explain(executor, confirmed, 'full');
    if (isProven)
      return blameEngine(executor, { ...start, differences: start.trial.scenario.differences });
    if (signal?.aborted) return { ...start, callSites: [] };
  }
  return signal?.aborted ? start : asFlaky(executor, start);
}

/**
 * Shrinks a confirmed failure, finds the differences that it needs, and explains it.
 *
 * @param failure One that has had a brief explanation.
 */
export async function diagnose(executor: Executor, failure: Failure, options: DiagnosisOptions) {
  if (failure.kind === 'flaky') return failure;
  const shrunk = await diagnoseOnce(executor, failure, options);
  // The field that was kept can turn out to follow from another, which may need fewer commands.
  const isDeeper = shrunk.property !== failure.property || shrunk.pattern !== failure.pattern;
  const goesOn = isDeeper && shrunk.kind !== 'flaky' && !options.signal?.aborted;
  return goesOn ? diagnoseOnce(executor, shrunk, options) : shrunk;
}
