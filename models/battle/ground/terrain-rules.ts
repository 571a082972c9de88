import type { Vector } from '../../ecs/index.js';
import type { Dab } from '../../terrain/sculpt/brush.js';
import type { Battle } from '../core/battle.js';
import { clamp } from '../maths/vectors.js';
import { battlefield } from './battlefield.js';

const DISTANCE_MAX_MM = 1_000_000;
const CRATER_RADIUS_MAX_MM = 8000;
/** A blast at ground level digs this many times wider than deep. */
const CRATER_RADIUS_PER_DEPTH = 5;

/** Floats reach the terrain as whole millimetres, in which no subnormal or NaN survives. */
function millimetres({ maths }: Battle, metres: number): number {
  return clamp(Math.round(maths.f64.mul(metres, 1000)), -DISTANCE_MAX_MM, DISTANCE_MAX_MM) | 0;
}

export function terrainHeight(battle: Battle, x: number, y: number): number {
  const ground = battle.world.part(battlefield);
  const heightNm = ground.heightNm(millimetres(battle, x), millimetres(battle, y));
  return battle.maths.f64.div(heightNm, 1e9);
}

/** The farther from the surface a blast is, the shallower its crater. */
export function digTerrain(battle: Battle, center: Vector, radius: number): void {
  const { x, y, z } = center;
  const radiusMm = Math.min(millimetres(battle, radius), CRATER_RADIUS_MAX_MM);
  const gapMm = Math.abs(millimetres(battle, z) - millimetres(battle, terrainHeight(battle, x, y)));
  const strength = Math.floor((radiusMm - gapMm) / CRATER_RADIUS_PER_DEPTH);
  if (strength > 0 && sculptAt(battle, center, { brush: 'lower', radiusMm, strength })) {
    battle.reached('crater-dug');
  }
}

/** Returns whether the brush moved any ground. `flatten` levels it towards height 0. */
export function sculptAt(
  battle: Battle,
  { x, y }: Pick<Vector, 'x' | 'y'>,
  brush: Pick<Dab, 'brush' | 'radiusMm' | 'strength'>,
): boolean {
  const dab = { ...brush, xMm: millimetres(battle, x), yMm: millimetres(battle, y), level: 0 };
  return battle.world.part(battlefield).sculpt(battle.maths.f32, dab);
}
