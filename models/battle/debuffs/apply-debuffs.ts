import type { Hit } from '../agents/damage.js';
import type { Agent } from '../agents/kind.js';
import type { Battle } from '../core/battle.js';
import type { DebuffParams } from './debuff-params.js';

/** @param strength From 0 to 1: what is left of the debuffs after falloff. */
export function applyDebuffs(
  { maths }: Battle,
  victim: Agent,
  { LaunchParams }: DebuffParams,
  { direction }: Omit<Hit, 'amount'>,
  strength = 1,
): void {
  if (!LaunchParams || !victim.FDebuff.bEnable) return;
  const speed = maths.f64.mul(LaunchParams.Speed, strength);
  victim.FMoving.LaunchVelSum = maths.addScaled(victim.FMoving.LaunchVelSum, direction, speed);
}
