import type { Scenario } from '../contract/scenario.js';
import type { Tally } from '../play/tally.js';
import type { Totals } from './report-schema.js';

const NOTHING: Totals = {
  runs: 0,
  ticksCompared: 0,
  probes: {},
  differences: {},
  faults: { ineffective: 0, repaired: 0, knownBlindSpots: 0 },
  blindSpots: {},
};

/** Adds numbers, and objects of numbers key by key. Keys are sorted, so that order never shows. */
function add(parts: unknown[]): unknown {
  if (typeof parts[0] === 'number') return (parts as number[]).reduce((sum, part) => sum + part);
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

/** What one check adds to a run's totals. */
export function totalsOf(scenario: Scenario, tally: Tally): Totals {
  const countOf = (outcome: string) =>
    tally.faults.filter((fault) => fault.outcome === outcome).length;
  const blindSpots = tally.faults.flatMap((fault) => {
    if (fault.outcome !== 'blind-spot') return [];
    const { patterns, ticksUntilNoticed } = fault;
    const noticed = ticksUntilNoticed === undefined ? 0 : 1;
    const sums = { faults: 1, noticed, ticksUntilNoticedSum: ticksUntilNoticed ?? 0 };
    return patterns.map((pattern) => [pattern, sums]);
  });
  const differences = scenario.differences.map((difference) => [
    difference,
    { scenarios: 1, met: tally.effects.has(difference) ? 1 : 0 },
  ]);
  return {
    runs: 1,
    ticksCompared: tally.ticksCompared,
    probes: Object.fromEntries(tally.probes),
    differences: Object.fromEntries(differences),
    faults: {
      ineffective: countOf('ineffective'),
      repaired: countOf('repaired'),
      knownBlindSpots: countOf('blind-spot'),
    },
    blindSpots: Object.fromEntries(blindSpots),
  };
}
