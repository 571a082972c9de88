import * as fc from 'fast-check';
import type { Scenario } from '../../../harness/contract/index.js';
import { faults, type TerrainFault } from '../session/faults.js';

export type TimedFault = TerrainFault & { tick: number };

type FaultType = TerrainFault['type'];

// A fault is listed twice where it is the only way to one of the rejoins.
const NEEDS_NOTHING: FaultType[] = [
  'flipCode',
  'rotCode',
  'rotCode',
  'skewDigest',
  'skewNextId',
  'loseRecord',
];

/** Command type → the faults that it gives something to damage. */
const VICTIMS: Record<string, FaultType[]> = {
  beginStroke: ['garbleStep', 'loseStroke', 'loseStroke', 'loseMask', 'loseMask'],
  patch: ['garblePatch'],
  addFeature: ['loseFeature', 'garbleFeatureOps'],
};

/** A fault that this scenario can suffer. One drawn blindly would mostly find nothing to damage. */
export function faultAimedAt({ commands, ticks }: Scenario): fc.Arbitrary<TimedFault> {
  const at = (tick: fc.Arbitrary<number>) => (type: FaultType) =>
    fc.record({ tick, type: fc.constant(type), args: faults[type] });
  const anywhere = NEEDS_NOTHING.map(at(fc.integer({ min: 1, max: Math.max(1, ticks) })));
  const aimed = Object.entries(VICTIMS).flatMap(([victim, types]) => {
    const victimTicks = commands.filter(({ type }) => type === victim).map(({ tick }) => tick);
    return victimTicks.length > 0 ? types.map(at(fc.constantFrom(...victimTicks))) : [];
  });
  return fc.oneof(...anywhere, ...aimed.map((arbitrary) => ({ arbitrary, weight: 5 })));
}
