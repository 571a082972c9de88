import { isDeepStrictEqual } from 'node:util';
import { unhashedOf } from '../contract/defaults.js';
import type { Violation } from '../contract/property.js';
import type { Trial } from '../contract/trial.js';
import { PeerFailure } from '../drivers/peer-failure.js';
import type { Outcome, PlayOptions, Table } from '../play/table.js';
import type { Focus, Sighting } from '../runtime/protocol.js';
import { diffState, type StateDifference } from '../state/diff-state.js';
import { patternMatcher } from '../state/path-pattern.js';
import type { Finding, Kind } from './finding.js';
import { placeOfThrow } from './source-places.js';

/** Enough of a failure to tell whether another is the same one. */
export interface Symptom {
  kind: Kind;
  tick: number;
  /** For a crash or a hang. */
  system: string | undefined;
  thrownAt?: Finding['thrownAt'];
  differences: StateDifference[];
}

export type Identity = Pick<Finding, 'kind' | 'pattern' | 'system' | 'thrownAt'>;
export type SightingPair = readonly [Sighting, Sighting];

const DIFFERENCES_MAX = 5000;

export function kindOf(failure: Violation | PeerFailure): Kind {
  return failure instanceof PeerFailure ? failure.details.kind : failure.kind;
}

export function pairOf({ failure }: Outcome): SightingPair | undefined {
  return failure instanceof PeerFailure
    ? undefined
    : (failure?.between as SightingPair | undefined);
}

export function focusOn(pair: readonly Sighting[], more: Partial<Focus> = {}): Focus[] {
  return pair.map(({ peer, serial }) => ({ peer, serial, ...more }));
}

/** Plays the trial again with a focus. Undefined if it does not fail at the same observations. */
export async function replayWithFocus(
  table: Table,
  trial: Trial,
  pair: SightingPair,
  options: PlayOptions,
): Promise<Outcome | undefined> {
  const outcome = await table.play(trial, options);
  const again = pairOf(outcome);
  const isSame = again?.every(
    ({ peer, serial }, side) => peer === pair[side].peer && serial === pair[side].serial,
  );
  return isSame ? outcome : undefined;
}

/** Where two states differ. A blind spot is only about what the hash claims to cover. */
export function differencesBetween(table: Table, trial: Trial, kind: Kind, states: unknown[]) {
  const unhashed =
    kind === 'blind-spot' ? unhashedOf(table.loaded.subject, trial.scenario.mode) : [];
  const coveredBy = patternMatcher(unhashed);
  return diffState(states[0], states[1], {
    exact: trial.exact,
    countMax: DIFFERENCES_MAX,
    ignore: unhashed.length > 0 ? (keys) => coveredBy(keys) !== undefined : undefined,
  });
}

/** Undefined if the outcome is no failure, or one that a second play does not repeat. */
export async function symptomOf(
  table: Table,
  trial: Trial,
  outcome: Outcome,
  options: PlayOptions,
): Promise<Symptom | undefined> {
  const { failure } = outcome;
  if (failure === undefined) return undefined;
  const kind = kindOf(failure);
  if (failure instanceof PeerFailure) {
    const { tick = 0, system = 'step' } = failure.details.place ?? {};
    const thrownAt = placeOfThrow(failure.details.trace ?? '', table.loaded.bundlePath);
    return { kind, tick, system, thrownAt, differences: [] };
  }
  const symptom = { kind, tick: failure.tick, system: undefined, differences: [] };
  let pair = pairOf(outcome);
  if (pair === undefined || kind === 'hash-only') return symptom;
  if (!pair.every(({ capture }) => capture)) {
    const again = await replayWithFocus(table, trial, pair, { ...options, focus: focusOn(pair) });
    pair = again && pairOf(again);
  }
  const states = pair?.map(({ capture }) => capture?.state);
  return states && { ...symptom, differences: differencesBetween(table, trial, kind, states) };
}

/** Whether this is the identified failure, and not another bug that the trial happens to meet. */
export function shows(symptom: Symptom, { kind, pattern, system, thrownAt }: Identity): boolean {
  if (symptom.kind !== kind) return false;
  if (symptom.system !== undefined)
    return symptom.system === system && isDeepStrictEqual(symptom.thrownAt, thrownAt);
  if (pattern === null) return symptom.differences.length === 0;
  return symptom.differences.some((difference) => difference.pattern === pattern);
}
