import type { Scenario } from '../contract/scenario.js';
import { sameHash } from '../play/compare.js';
import type { Outcome } from '../play/outcome.js';
import { isRead, type PeerObservation } from '../runtime/protocol.js';
import { sameState } from '../state/compare-classes.js';
import type { Totals } from './report-schema.js';

const NOTHING: Totals = {
  runs: 0,
  ticksCompared: 0,
  ticksPlayed: 0,
  positionsCompared: 0,
  networkHits: {},
  probes: {},
  differences: {},
  faults: { ineffective: 0, repaired: 0, knownBlindSpots: 0, noticed: 0 },
  blindSpots: {},
  knownFailures: 0,
  endedAtKnownBugs: 0,
  warnings: [],
  ignored: {},
  functionsPassedOver: [],
  unplayed: [],
  reach: {
    explored: 0,
    uncompared: 0,
    lateBranches: 0,
    matchesFinished: 0,
    matchesChanged: 0,
    commands: {},
  },
};

export const NO_TIME = { allMs: 0, gameMs: 0, readingMs: 0, choosingMs: 0 };

/** Adds numbers, joins lists, and does so in objects key by key. Sorting keeps order from showing. */
function add(parts: unknown[]): unknown {
  if (typeof parts[0] === 'number') return (parts as number[]).reduce((sum, part) => sum + part);
  if (Array.isArray(parts[0])) return [...new Set(parts.flat())].sort();
  const byKey = new Map<string, unknown[]>();
  for (const [key, value] of parts.flatMap((part) => Object.entries(part as object))) {
    if (!byKey.has(key)) byKey.set(key, []);
    byKey.get(key)?.push(value);
  }
  return Object.fromEntries(
    [...byKey.keys()].sort().map((key) => [key, add(byKey.get(key) ?? [])]),
  );
}

/** Some of the totals. What it leaves out counts as nothing. */
export type Addend = Partial<Omit<Totals, 'reach'>> & { reach?: Partial<Totals['reach']> };

/** The sums of the keys that `zero` has. A part may have more, as a subject's report does. */
export function sumOf<Sums extends object>(zero: Sums, parts: readonly object[]): Sums {
  const sums = Object.keys(zero).map((key) => {
    const values = [zero, ...parts].map((part) => Reflect.get(part, key));
    return [key, add(values.filter((value) => value !== undefined))];
  });
  return Object.fromEntries(sums);
}

export function sumTotals(parts: readonly Addend[]): Totals {
  const { reach, ...others } = NOTHING;
  const reaches = parts.map((part) => part.reach ?? {});
  return { ...sumOf(others, parts), reach: sumOf(reach, reaches) };
}

function changes(log: readonly PeerObservation[]): boolean {
  let before = log[0];
  return log.some((seen) => {
    const isChanged = isRead(seen) && !sameState(seen, before);
    if (seen.cause !== 'step' && isRead(seen)) before = seen;
    return seen.cause === 'step' && (isChanged || !sameHash(seen, before));
  });
}

/** What one trial adds to a run's totals. */
export function totalsOf(scenario: Scenario, outcome: Outcome): Addend {
  const countOf = (result: string) =>
    outcome.faults.filter((fault) => fault.outcome === result).length;
  const blindSpots = outcome.faults.flatMap((fault) => {
    if (fault.outcome !== 'blind-spot') return [];
    const { patterns, ticksUntilNoticed } = fault;
    const noticed = ticksUntilNoticed === undefined ? 0 : 1;
    const sums = { faults: 1, noticed, ticksUntilNoticedSum: ticksUntilNoticed ?? 0 };
    return patterns.map((pattern) => [pattern, sums]);
  });
  const differences = scenario.differences
    .filter((difference) => !outcome.unreached.has(difference))
    .map((difference) => [
      difference,
      { scenarios: 1, met: outcome.effects.has(difference) ? 1 : 0 },
    ]);
  return {
    runs: 1,
    ticksCompared: outcome.ticksCompared,
    ticksPlayed: outcome.ticksPlayed,
    positionsCompared: outcome.positionsCompared,
    networkHits: Object.fromEntries(outcome.hits),
    unplayed: [...outcome.doubts],
    probes: Object.fromEntries(outcome.probes),
    differences: Object.fromEntries(differences),
    faults: {
      ineffective: countOf('ineffective'),
      repaired: countOf('repaired'),
      noticed: countOf('noticed'),
      knownBlindSpots: countOf('blind-spot'),
    },
    blindSpots: Object.fromEntries(blindSpots),
    warnings: outcome.warnings,
    ignored: Object.fromEntries([...outcome.ignored].map((pattern) => [pattern, 1])),
    functionsPassedOver: [...outcome.functions],
    reach: {
      matchesFinished: +(outcome.endTick !== undefined),
      matchesChanged: +outcome.logs.some(changes),
    },
  };
}
