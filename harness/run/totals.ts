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

export function sumTotals(parts: readonly Totals[]): Totals {
  const sumOf = (zero: object, all: object[]) =>
    Object.fromEntries(
      Object.keys(zero).map((key) => [
        key,
        add([zero, ...all].map((part) => Reflect.get(part, key))),
      ]),
    );
  // A subject's report is one of the parts too, and has more than sums.
  const reaches = parts.map(({ reach }) => reach);
  const sums = sumOf(
    NOTHING,
    parts.map((part) => ({ ...part, reach: {} })),
  );
  return { ...sums, reach: sumOf(NOTHING.reach, reaches) } as Totals;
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
export function totalsOf(scenario: Scenario, outcome: Outcome): Totals {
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
    ...NOTHING,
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
      ...NOTHING.reach,
      matchesFinished: +(outcome.endTick !== undefined),
      matchesChanged: +outcome.logs.some(changes),
    },
  };
}

export function reachTotals(reach: Partial<Totals['reach']>): Totals {
  return { ...NOTHING, reach: { ...NOTHING.reach, ...reach } };
}
