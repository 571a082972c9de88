import { serialize } from 'node:v8';
import { plainTrial } from '../contract/property.js';
import { type Trial, withScenario } from '../contract/scenario.js';
import { pairsOf, sameHash } from '../play/compare.js';
import type { Executor } from '../play/executor.js';
import type { FailureFacts, Logs, ObservationPair } from '../play/failure.js';
import { isInCall } from '../play/failure.js';
import type { Outcome } from '../play/outcome.js';
import type { Focus, PeerObservation } from '../runtime/protocol.js';
import { sameState } from '../state/compare-classes.js';
import { focusOn, originOf } from './explain.js';

/** Both sides' state at one moment of a failing case. */
export interface Comparison {
  /** Its place among all the comparable moments. */
  index: number;
  /** Each has its `capture`. */
  pair: ObservationPair;
  /** What last replaced each side's state: `create`, `restore` or a method such as `applyRepair`. */
  origins: string[];
}

export interface CapturedStates {
  /** The most telling first: the failure, where the hash noticed, then what is nearest to those. */
  comparisons: Comparison[];
  /** How many comparable moments the case has. */
  comparisonCount: number;
  /** Each peer's observations, which tell why a tick has no comparison. */
  logs?: Logs;
  /** Those of the play that is shown, which may have gone on for longer than the failure's. */
  events?: FailureFacts['events'];
  lanes?: Outcome['lanes'];
  notes: string[];
}

type Play = (focus: Focus[]) => Promise<Outcome>;

/** Two seconds of play around the failure, in a page that a browser still opens at once. */
const COMPARISONS_MAX = 120;
/** However large the state, the failure and the ticks beside it are shown. */
const COMPARISONS_MIN = 4;
/** The states cross from the peers in one message. */
const CAPTURED_BYTES_MAX = 32_000_000;
/** Enough to show how a difference spreads. */
const TICKS_AFTER = 8;
const UNLIKE = 'The case did not fail in this way when it was played again, so no state is shown.';

export const noStates = (note: string): CapturedStates => ({
  comparisons: [],
  comparisonCount: 0,
  notes: [note],
});

/** A hang or a death loses the observations before it, so that match stops just short. */
function playUpTo(executor: Executor, trial: Trial, tick: number): Play {
  return (focus) =>
    executor.use(trial, { isolation: 'process', focus, keepsTrips: true }, async (peers) => {
      await (await peers.start(trial.scenario)).advanceTo(tick);
      return undefined;
    });
}

/** A way to play the case that fails as found, and if possible goes on until the hash noticed. */
async function reproduce(executor: Executor, stored: Trial, failure: FailureFacts) {
  const plain = plainTrial(stored);
  const isPlain = failure.property === plain.property;
  const trial = isPlain ? plain : stored;
  const isStop = isInCall(failure);
  if (isStop && isPlain) {
    const play = playUpTo(executor, trial, failure.tick - 1);
    return { play, outcome: await play([]) };
  }
  const { ticks } = trial.scenario;
  // A game's own checks and repairs may hang on where the match ends, and would move with it.
  const hasOwnChecks = failure.events.some(({ kind }) => kind === 'detection' || kind === 'repair');
  const playOn = (failure.kind === 'desync' || failure.kind === 'hash-only') && !hasOwnChecks;
  const longer = playOn ? (failure.hashNoticedTick ?? failure.tick) + TICKS_AFTER : ticks;
  for (const length of new Set([Math.max(longer, ticks), ticks])) {
    const timed = withScenario(trial, { ticks: length });
    const play: Play = (focus) =>
      executor.play(timed, { isolation: 'process', focus, playsOn: true, keepsTrips: true });
    const outcome = await play([]);
    const again = outcome.failure;
    if (again?.kind === failure.kind && (isStop || again.tick === failure.tick))
      return { play, outcome };
  }
  return undefined;
}

/** The indexes of the moments, most telling first. */
function byInterest(pairs: ObservationPair[], failed: ObservationPair, tick: number): number[] {
  const exact = pairs.findIndex((pair) => isSamePair(pair, failed));
  const isFailure = exact >= 0 && tickOfPair(failed) <= tick;
  const nearest = pairs.findLastIndex((pair) => tickOfPair(pair) <= tick);
  const anchor = isFailure ? exact : Math.max(nearest, 0);
  const keys = [
    anchor,
    pairs.findIndex((pair, index) => index >= anchor && !sameHash(...pair)),
    pairs.findIndex(([first, second]) => !sameState(first, second)),
  ].filter((index) => index >= 0);
  const order = new Set(keys);
  for (let distance = 1; distance < COMPARISONS_MAX; distance++) {
    for (const key of keys) order.add(key - distance).add(key + distance);
  }
  return [...order].filter((index) => index >= 0 && index < pairs.length);
}

async function capture(
  play: Play,
  wanted: Comparison[],
  positions: boolean,
): Promise<Comparison[]> {
  const { logs } = await play(wanted.flatMap(({ pair }) => focusOn(pair, { positions })));
  return wanted.flatMap((comparison) => {
    const [first, second] = comparison.pair.map(({ peer, serial, tick, digest }) => {
      const seen = logs[peer].at(serial);
      return seen?.capture && seen.tick === tick && seen.digest === digest ? seen : undefined;
    });
    return first && second ? [{ ...comparison, pair: [first, second] as const }] : [];
  });
}

/** Plays a failure's case again, and keeps both sides' state on a bounded number of ticks. */
export async function captureStates(
  executor: Executor,
  trial: Trial,
  failure: FailureFacts,
): Promise<CapturedStates> {
  if (failure.kind === 'flaky') return noStates('A flaky failure cannot be played again.');
  const reproduced = await reproduce(executor, trial, failure);
  if (reproduced === undefined) return noStates(UNLIKE);
  const { play, outcome } = reproduced;
  return { ...(await compareAround(failure, play, outcome)), lanes: outcome.lanes };
}

async function compareAround(
  failure: FailureFacts,
  play: Play,
  outcome: Outcome,
): Promise<CapturedStates> {
  const [first, second] = outcome.failure?.between ?? outcome.logs.map((log) => log.at(-1));
  const isCompared = outcome.failure?.between !== undefined;
  const pairs = first && second ? comparablePairs(outcome.logs, [first, second], isCompared) : [];
  if (!first || !second || pairs.length === 0) {
    return noStates('The peers had no state to compare before the failure.');
  }
  const order = byInterest(pairs, [first, second], failure.tick);
  const wanted = order.slice(0, COMPARISONS_MAX).map((index) => ({
    index,
    pair: pairs[index],
    origins: pairs[index].map((seen) => originOf(outcome.logs, seen)),
  }));

  // One comparison first: it tells how many will fit, and whether positions() works.
  const mapped = await capture(play, wanted.slice(0, 1), true);
  const hasMap = mapped.length > 0;
  const [sample] = hasMap ? mapped : await capture(play, wanted.slice(0, 1), false);
  if (sample === undefined)
    return noStates('Each play of the case gave a different state, so none is shown.');
  const fitting = Math.floor(CAPTURED_BYTES_MAX / serialize(sample).length);
  const count = Math.max(fitting, COMPARISONS_MIN);
  const others = await capture(play, wanted.slice(1, count), hasMap);
  return {
    comparisons: [sample, ...others],
    comparisonCount: pairs.length,
    logs: outcome.logs,
    events: outcome.failure?.events,
    notes: hasMap ? [] : ['There is no map, because a call of positions() failed.'],
  };
}

export const tickOfPair = ([first, second]: ObservationPair) => Math.max(first.tick, second.tick);
const isSamePair = (a: ObservationPair, b: ObservationPair) => a[0] === b[0] && a[1] === b[1];

/** Whether `later` is the same simulation on its next tick, even after a pause, or just after a repair. */
function follows(
  earlier: PeerObservation | undefined,
  later: PeerObservation | undefined,
): boolean {
  if (!earlier || !later || later.cause === 'create') return false;
  return later.cause === 'step' ? later.tick > earlier.tick : later.tick === earlier.tick;
}

/** The unbroken run of one peer's observations around this one. */
function trackThrough(logs: Logs, { peer, serial }: PeerObservation): PeerObservation[] {
  const log = logs[peer];
  let [first, last] = [serial, serial];
  while (follows(log[first - 1], log[first])) first--;
  while (follows(log[last], log[last + 1])) last++;
  return log.slice(first, last + 1);
}

/** All comparable pairs from the two simulations that made `pair`, in the order of play. */
function comparablePairs(
  logs: Logs,
  pair: ObservationPair,
  isCompared: boolean,
): ObservationPair[] {
  const tracks = pair.map((seen) => trackThrough(logs, seen));
  const hasRoles =
    pair[0].peer !== pair[1].peer && tracks.flat().some(({ position }) => position !== undefined);
  const pairs = [...pairsOf(tracks[0], tracks[1], hasRoles ? 'position' : 'tick')];
  // A property may compare any two moments, and the page must show the two that it found to differ.
  if (isCompared && !pairs.some((one) => isSamePair(one, pair))) {
    pairs.splice(pairs.findLastIndex((one) => tickOfPair(one) <= tickOfPair(pair)) + 1, 0, pair);
  }
  if (!hasRoles) return pairs;
  // While a position lasts, both peers' observations make a pair on each tick. One is enough.
  const keys = pairs.map((one) =>
    [
      tickOfPair(one),
      ...one.flatMap(({ position, digest, hash }) => [position, digest, hash]),
    ].join(),
  );
  return pairs.filter((one, index) => isSamePair(one, pair) || keys[index] !== keys[index + 1]);
}
