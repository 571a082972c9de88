import { CLASSES, type Trial } from '../contract/scenario.js';
import { ticksOf, unhashedOf } from '../contract/subject.js';
import { DIFFERENCE_TABLE } from '../differences/table.js';
import { ISOLATIONS } from '../drivers/peer-pool.js';
import { locateCallSite, sourceLine } from '../load/source-maps.js';
import { pairsOf, sameHash } from '../play/compare.js';
import type { Executor, PlayOptions } from '../play/executor.js';
import type { Failure, Logs, ObservationPair } from '../play/failure.js';
import type { Builds } from '../play/machines.js';
import { shownPath } from '../plumbing/files.js';
import { type Focus, isRead, type PeerObservation, type Phase } from '../runtime/protocol.js';
import { sameState } from '../state/compare-classes.js';
import { diffState } from '../state/diff-state.js';
import { patternMatcher } from '../state/path-pattern.js';
import { showValue } from '../state/show-value.js';
import { PATIENCE } from './confirm.js';
import { explainRestore } from './explain-restore.js';

/** Enough to find the first cause among the paths, and still quick. */
const DIFFERENCES_MAX = 5000;
/** What fits on a line or two of a report. */
const OTHER_PATHS_MAX = 8;
const CALL_SITES_MAX = 5;
const AFTER: Record<string, string> = { restore: ', restored', applyRepair: ', repaired' };

export function focusOn(pair: readonly PeerObservation[] = [], more: Partial<Focus> = {}): Focus[] {
  return pair.map(({ peer, serial }) => ({ peer, serial, ...more }));
}

/** What last replaced a simulation's state: `create`, `restore` or a method such as `applyRepair`. */
export function originOf(logs: Logs, { peer, serial }: PeerObservation): string {
  const origin = logs[peer].findLast((seen) => seen.serial <= serial && seen.cause !== 'step');
  return origin?.cause ?? 'create';
}

const statesOf = (pair: ObservationPair | undefined, which: 'state' | 'stateAtOrder' = 'state') =>
  pair?.every(({ capture }) => capture) ? pair.map(({ capture }) => capture?.[which]) : undefined;

/** Plays the trial again with a focus. Undefined if it does not fail at the same observations. */
async function lookAgain(executor: Executor, failure: Failure, options: PlayOptions, more = {}) {
  const focus = focusOn(failure.between, more);
  const again = (await executor.play(failure.trial, { ...options, focus })).failure;
  const isSame = ({ peer, serial }: PeerObservation, side: number) =>
    peer === focus[side].peer && serial === focus[side].serial;
  return again?.between?.every(isSame) ? again : undefined;
}

/** Where two states differ. A blind spot is only about what the hash claims to cover. */
function differencesBetween(
  { subject, earlier }: Builds,
  { trial, kind, between }: Failure,
  states: unknown[] = [],
) {
  const unhashed = kind === 'blind-spot' ? unhashedOf(subject, trial.scenario.mode) : [];
  const coveredBy = patternMatcher(unhashed);
  const isClass = earlier?.passedOver.includes(CLASSES)
    ? (keys: readonly string[]) => keys.at(-1) === CLASSES
    : undefined;
  return diffState(states[0], states[1], {
    exact: trial.exact,
    order: between?.every(({ order }) => order !== undefined),
    countMax: DIFFERENCES_MAX,
    ignore: unhashed.length > 0 ? (keys) => coveredBy(keys) !== undefined : isClass,
  });
}

/**
 * Fills in the path and both values.
 *
 * @param earlier The states in mid-tick, whose differences came first.
 */
export function withPath(
  loaded: Builds,
  failure: Failure,
  states = failure.states,
  earlier?: unknown[],
): Failure {
  const { between: pair, logs } = failure;
  if (pair === undefined) return failure;
  const all = differencesBetween(loaded, failure, states);
  const firstPaths = new Set(differencesBetween(loaded, failure, earlier).map(({ path }) => path));
  const root = all.find(({ path }) => firstPaths.has(path)) ?? all.at(0);
  const isHashOnly = sameState(...pair);
  const hashes = isHashOnly ? pair.map(({ hash }) => ({ text: showValue(hash).text })) : [];
  return {
    ...failure,
    path: root?.path || null,
    pattern: root?.pattern ?? null,
    patterns: [...new Set(all.map(({ pattern }) => pattern))],
    values: (root?.values ?? hashes).map((value, side) => ({
      side: `peer ${pair[side].peer}${AFTER[originOf(logs, pair[side])] ?? ''}`,
      ...value,
    })),
    otherPaths: all
      .filter((other) => other !== root)
      .slice(0, OTHER_PATHS_MAX)
      .map(({ path }) => path),
  };
}

/** The failure with its path, at the cost of one more play at most. Undefined if that play differs. */
export async function locate(executor: Executor, failure: Failure, options: PlayOptions) {
  const { between, kind } = failure;
  if (between === undefined || (kind === 'hash-only' && between.every(isRead))) return failure;
  const seen = statesOf(between) ? failure : await lookAgain(executor, failure, options);
  return seen && withPath(executor.loaded, seen, statesOf(seen.between));
}

/**
 * The phase after which the two first differed for good. A difference that the tick itself wipes
 * out again, such as scratch state, is not the cause.
 */
function culpritPhase(pair: ObservationPair): Phase | undefined {
  const [first, second] = pair.map(({ capture }) => capture?.phases ?? []);
  if (pair[0].tick !== pair[1].tick) {
    // Peers at one position on different ticks have no phases in common.
    const later = pair[0].tick > pair[1].tick ? first : second;
    return later.findLast(
      (phase, index) => index > 0 && !sameState(phase.state, later[index - 1].state),
    );
  }
  let culprit: Phase | undefined;
  for (const phase of [...second, ...first].sort((a, b) => a.order - b.order)) {
    const [own, other] = [first, second].map((phases) =>
      phases.findLast(({ order }) => order <= phase.order),
    );
    if (own && other) culprit = sameState(own.state, other.state) ? undefined : (culprit ?? phase);
  }
  return culprit;
}

/**
 * Where the subject used a built-in that differs: in the phase that went wrong or, for a value that
 * was made earlier and only used there, the latest uses before it.
 */
function callSitesBefore(order: number, pair: ObservationPair, trial: Trial, bundlePath: string) {
  const captures = pair.flatMap(({ capture }) => capture ?? []);
  const phases = captures.flatMap(({ phases }) => phases).sort((a, b) => b.order - a.order);
  const nearestFirst = [
    ...phases.filter((phase) => phase.order <= order).map(({ callSites }) => callSites),
    captures.flatMap(({ earlierCallSites }) => earlierCallSites),
  ];
  const sites = trial.scenario.differences.flatMap((difference) => {
    const groups = nearestFirst.map((all) => all.filter((site) => site.difference === difference));
    return groups.find((group) => group.length > 0) ?? [];
  });
  const distinct = new Map<string, Failure['callSites'][number]>();
  for (const raw of sites) {
    const site = locateCallSite(raw, bundlePath);
    if (!site || distinct.has(JSON.stringify(site))) continue;
    const remedy = DIFFERENCE_TABLE[site.difference].remedyFor?.({
      builtIn: site.builtIn,
      source: sourceLine(site),
      isAtStart: raw.tick === 0,
      settings: trial.scenario.environment,
    });
    distinct.set(JSON.stringify(site), {
      ...site,
      file: shownPath(site.file),
      ...(remedy && { remedy }),
    });
  }
  return [...distinct.values()].slice(0, CALL_SITES_MAX);
}

/** The unbroken run of one peer's observations from this one on, while it just plays. */
function playedOn(logs: Logs, { peer, serial }: PeerObservation): PeerObservation[] {
  const rest = logs[peer].slice(serial);
  const end = rest.findIndex(({ cause }, at) => at > 0 && cause !== 'step');
  return end < 0 ? rest : rest.slice(0, end);
}

/** A case ends where state first differs. The hash may take longer, so the match is played on. */
async function whenHashNoticed(executor: Executor, failure: Failure, options: PlayOptions) {
  const { trial, between } = failure;
  if (between && !sameHash(...between)) return failure.tick;
  const usual = executor.loaded.subject.ticks ?? failure.tick + ticksOf(executor.loaded.subject);
  const scenario = { ...trial.scenario, ticks: Math.max(usual, trial.scenario.ticks) };
  const longer = await executor.play({ ...trial, scenario }, { ...options, playsOn: true });
  const [first, second] = longer.failure?.between?.map((seen) => playedOn(longer.logs, seen)) ?? [];
  const key = first?.[0].position === undefined ? 'tick' : 'position';
  for (const pair of first ? pairsOf(first, second, key) : [])
    if (!sameHash(...pair)) return Math.max(pair[0].tick, pair[1].tick);
  return null;
}

/**
 * Plays a failure again, with ever closer focus, to name its path, system and call sites.
 *
 * @param depth `brief` is cheaper, and its used peers could show other values than new ones.
 */
export async function explain(
  executor: Executor,
  failure: Failure,
  depth: 'brief' | 'full',
  traceCallSites = depth === 'full',
): Promise<Failure> {
  const { between: pair, trial, kind } = failure;
  if (pair === undefined) return failure;
  const { loaded } = executor;
  const timeoutMs = executor.timeoutMs * PATIENCE;
  // The cheapest isolation that repeats the failure is kept for the later looks.
  let isolations = ISOLATIONS.slice(depth === 'full' ? 1 : 0);
  const options = (isolation = isolations[0]) => ({
    isolation,
    timeoutMs,
    traceCallSites,
    skim: { aroundTick: failure.tick },
  });
  const look = async (more: Partial<Focus>) => {
    for (const [index, isolation] of isolations.entries()) {
      const again = await lookAgain(executor, failure, options(isolation), more);
      if (again) isolations = isolations.slice(index);
      if (again) return again.between;
    }
    return undefined;
  };

  // Of peers that meet at a position, the one that came later made the difference show.
  const latest = pair.filter(({ tick }) => tick === Math.max(pair[0].tick, pair[1].tick));
  const calls = latest.map(({ cause }) => cause).filter((cause) => cause !== 'step');
  const call = calls.findLast((cause) => cause !== 'create') ?? calls.at(0);
  const seen = statesOf(pair) ? pair : await look({});
  if (seen === undefined) return { ...withPath(loaded, failure), system: call ?? 'step' };

  const { patterns = [], values } = withPath(loaded, failure, statesOf(seen));
  const hasPhases = call === undefined && kind !== 'blind-spot';
  const phases = patterns.length === 0 && values.length > 0 ? 'hash' : 'state';
  // Reading state in mid-tick can disturb a simulation. The system then stays unnamed.
  const phased = hasPhases ? await look({ phases }) : undefined;
  const culprit = phased && culpritPhase(phased);
  const hasRivals = culprit && patterns.length > 1 && pair[0].tick === pair[1].tick;
  const midway = hasRivals ? await look({ phases, stateAtOrder: culprit.order }) : undefined;

  const onlyBytes = 'stateBytes() differs, and state() shows no difference.';
  // Without a hash() of its own, a simulation's hash is the digest, and no news.
  const hasHash = failure.logs.some((log) =>
    log.some(({ hash, digest }) => !Object.is(hash, digest)),
  );
  const asksHash = kind === 'desync' && depth === 'full' && hasHash;
  const message =
    failure.message ??
    (values.length === 0
      ? onlyBytes
      : await explainRestore(executor, failure, depth === 'full' ? options() : undefined));
  return {
    ...withPath(loaded, failure, statesOf(seen), statesOf(midway, 'stateAtOrder')),
    system: call ?? culprit?.system ?? 'step',
    message,
    hashNoticedTick: asksHash ? await whenHashNoticed(executor, failure, options()) : undefined,
    callSites: callSitesBefore(
      culprit?.order ?? Infinity,
      phased ?? seen,
      trial,
      loaded.bundlePath,
    ),
  };
}
