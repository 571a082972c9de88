import type { Scenario } from '../contract/scenario.js';
import type { Outcome } from '../play/outcome.js';
import type { Totals } from './report-schema.js';

const NOTHING: Totals = {
  runs: 0,
  ticksCompared: 0,
  probes: {},
  differences: {},
  faults: { ineffective: 0, repaired: 0, knownBlindSpots: 0 },
  blindSpots: {},
  knownFailures: 0,
  warnings: [],
  unplayed: [],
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
  const sum = (key: keyof Totals) => [key, add([NOTHING, ...parts].map((part) => part[key]))];
  return Object.fromEntries((Object.keys(NOTHING) as (keyof Totals)[]).map(sum));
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
  const differences = scenario.differences.map((difference) => [
    difference,
    { scenarios: 1, met: outcome.effects.has(difference) ? 1 : 0 },
  ]);
  return {
    ...structuredClone(NOTHING),
    runs: 1,
    ticksCompared: outcome.ticksCompared,
    probes: Object.fromEntries(outcome.probes),
    differences: Object.fromEntries(differences),
    faults: {
      ineffective: countOf('ineffective'),
      repaired: countOf('repaired'),
      knownBlindSpots: countOf('blind-spot'),
    },
    blindSpots: Object.fromEntries(blindSpots),
  };
}
