import { withScenario } from '../contract/scenario.js';
import { narrowerCauses } from '../differences/builds.js';
import { ISOLATIONS, type Isolation } from '../drivers/peer-pool.js';
import type { Executor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { blameEngine } from './blame-engine.js';
import { blameHistory } from './blame-history.js';
import { blameSession } from './blame-session.js';
import { confirm } from './confirm.js';
import { explain, focusOn, withPath } from './explain.js';
import { shrink } from './shrink/passes.js';
import { removeDifferences } from './shrink/remove-parts.js';
import { cutTailLoosely } from './shrink/shorten-time.js';
import { Shrinker, type ShrinkOptions } from './shrink/shrinker.js';

export interface DiagnosisOptions extends Omit<ShrinkOptions, 'isolation'> {
  /** False for a stored case, which is explained as it stands. */
  shrinks?: boolean;
  /** Those of the run, which may be tried in place of the trial's own. */
  differences?: readonly string[];
  /** Hears the cause before the shrinking, where that is going to take long. */
  onExplained?: (failure: Failure) => unknown;
  /** Hears how many candidates a shrinking has played, and whether its budget ended it. */
  onShrunk?: (attempts: number, isUnfinished: boolean) => void;
}

/** A failure must show in this many plays in a row before it is shrunk, */
const REPEATS_TO_START = 2;
/** and in this many more, and in none of as many without each difference, before that is blamed. */
const REPEATS_TO_BLAME = 5;
/** A play of this much work, half a second's, is repeated only as often as at the start. */
const HEAVY_PLAY_WORK = 5e7;
/** Shrinking takes hundreds of plays, so if one takes this long, the cause does not wait for it. */
const SLOW_PLAY_MS = 250;
/** With the first play these make ten, which shows a rate to one digit. */
const FLAKY_REPLAYS = 9;

/** Whether the failure follows its differences: it always shows with them, and never without one. */
async function hasEvidence(shrinker: Shrinker): Promise<boolean> {
  const { best, scenario } = shrinker;
  const isDear = shrinker.failure.kind === 'hang' || shrinker.playWork > HEAVY_PLAY_WORK;
  const repeats = isDear ? REPEATS_TO_START : REPEATS_TO_BLAME;
  if (!(await shrinker.always('shows', best, repeats))) return false;
  const controls = scenario.differences.map((difference) =>
    withScenario(best, { differences: scenario.differences.filter((one) => one !== difference) }),
  );
  if (best.engine) controls.push({ ...best, engine: undefined });
  for (const control of controls) {
    if (!(await shrinker.always('hides', control, repeats))) return false;
  }
  return true;
}

/** The best trial's failure in new peers, explained. It is undefined if those do not show it. */
async function establish(executor: Executor, shrinker: Shrinker): Promise<Failure | undefined> {
  const { property, kind, between } = shrinker.failure;
  const isProven = await hasEvidence(shrinker);
  const options = { announce: kind === 'hang', focus: focusOn(between), traceCallSites: true };
  const confirmed = await confirm(executor, shrinker.best, options);
  // What is left may fail with no snapshot or fault at all, which is the same bug at its root.
  if (!confirmed || (confirmed.property === property && confirmed.kind !== kind)) return undefined;
  const explained = await explain(executor, confirmed, 'full');
  if (!isProven) return explained;
  const { differences } = explained.trial.scenario;
  const changed = await executor.loaded.earlier?.changesBehind(executor, explained);
  const proven = { ...explained, differences, changed, unexplained: undefined };
  return blameEngine(executor, await blameSession(executor, proven));
}

/** Warm peers are fastest, but they carry module state from one candidate to the next. */
async function isolationsFor(executor: Executor, failure: Failure): Promise<readonly Isolation[]> {
  const { differences, history } = failure.trial.scenario;
  if (history.length === 0) return ISOLATIONS;
  const probe = new Shrinker(executor, failure, { isolation: 'instance' });
  const others = differences.filter((difference) => difference !== 'history');
  return ISOLATIONS.slice((await probe.attemptScenario({ differences: others })) ? 0 : 1);
}

/** A failure that no cause accounts for: it keeps its path and values, and blames nothing. */
export async function withoutCause(executor: Executor, seen: Failure): Promise<Failure> {
  const { loaded } = executor;
  let failure = seen.patterns ? seen : withPath(loaded, seen);
  let showings = 1;
  for (let replay = 0; replay < FLAKY_REPLAYS; replay++) {
    const again = await executor.play(seen.trial, { isolation: 'warm', keepsStates: 'at-once' });
    if (again.failure?.kind !== seen.kind) continue;
    showings++;
    if (again.failure.states || failure.path === null) failure = withPath(loaded, again.failure);
  }
  const plays = FLAKY_REPLAYS + 1;
  const often =
    showings < plays
      ? `A ${seen.kind} showed in ${showings} of ${plays} plays of this scenario, so no difference is blamed.`
      : `It showed in all ${plays} plays of this scenario, but not in the same way in each, so no difference is blamed.`;
  const message = [often, failure.message ?? []].flat().join(' ');
  const kind = showings < plays ? 'flaky' : seen.kind;
  return {
    ...failure,
    kind,
    message,
    differences: [],
    callSites: [],
    unexplained: true,
    hasNoCause: true,
  };
}

async function diagnoseOnce(executor: Executor, seen: Failure, options: DiagnosisOptions) {
  const { shrinks = true, onExplained } = options;
  let start = seen;
  for (const isolation of await isolationsFor(executor, start)) {
    const shrinker = new Shrinker(executor, start, { ...options, isolation });
    if (!(await shrinker.always('shows', start.trial, REPEATS_TO_START - 1))) continue;
    const startMs = performance.now();
    if (!(await shrinker.always('shows', start.trial, 1))) continue;
    const isSlow = performance.now() - startMs > SLOW_PLAY_MS;
    const causes = narrowerCauses(start.trial.scenario.differences, options.differences ?? []);
    for (const differences of start.native ? causes : [])
      if (await shrinker.attemptScenario({ differences })) break;
    if (shrinks) await cutTailLoosely(shrinker);
    await removeDifferences(shrinker);
    if (shrinks) {
      // In peers of its own, since whether it is done depends on the clock.
      const early =
        isSlow && onExplained && (await establish(executor.assistant('early'), shrinker));
      executor.assistant('early').close();
      if (early && !early.unexplained) await onExplained(early);
      await shrink(shrinker);
      options.onShrunk?.(shrinker.attempts, shrinker.isUnfinished);
    }
    start = (await establish(executor, shrinker)) ?? start;
    if (start.unexplained) continue;
    const variables = await blameHistory(executor, start);
    return variables.length > 0 ? { ...start, variables } : start;
  }
  return withoutCause(executor, start);
}

/**
 * Shrinks a confirmed failure, finds the differences that it needs, and explains it.
 *
 * @param failure One that has had a brief explanation.
 */
export async function diagnose(executor: Executor, failure: Failure, options: DiagnosisOptions) {
  const shrunk = await diagnoseOnce(executor, failure, options);
  // The field that was kept can turn out to follow from another, which may need fewer commands.
  const isDeeper = shrunk.property !== failure.property || shrunk.pattern !== failure.pattern;
  if (!isDeeper || shrunk.unexplained) return shrunk;
  const again = { ...shrunk, unexplained: true, differences: [], variables: undefined };
  return diagnoseOnce(executor, again, { ...options, onExplained: undefined });
}

/** A confirmed failure that is not to be shrunk, with the differences that it really needs. */
export async function diagnoseAsItStands(executor: Executor, confirmed: Failure): Promise<Failure> {
  return diagnose(executor, await explain(executor, confirmed, 'brief'), { shrinks: false });
}
