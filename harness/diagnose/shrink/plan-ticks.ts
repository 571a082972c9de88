import { mapLeaves } from '../../contract/map-leaves.js';

const TICK_SLOT = /\/(tick|[^/]*Tick)$/;

/** A plan with each of its ticks replaced. */
export function mapPlanTicks(plan: unknown, move: (tick: number) => number): unknown {
  return mapLeaves(plan, (leaf, slot) =>
    typeof leaf === 'number' && TICK_SLOT.test(slot) ? move(leaf) : leaf,
  );
}

export function planTicks(plan: unknown): number[] {
  const ticks: number[] = [];
  mapPlanTicks(plan, (tick) => ticks.push(tick));
  return ticks;
}
