import type { Hit } from '../agents/damage.js';
import type { Agent } from '../agents/kind.js';
import { launch } from '../agents/movement/walk.js';
import { isActive } from '../agents/queries.js';
import type { Battle } from '../core/battle.js';
import { deadZone, deadZoneVector, flat } from '../maths/vectors.js';
import type { DebuffParams } from './debuff-params.js';
import { FSlowDebuff, FTemporalDmgDebuff } from './fragments.js';
import { debuffs } from './kind.js';

/**
 * Throws the victim at once. A slow, or damage over time, is an entity that takes hold next tick.
 * @param strength From 0 to 1: what is left of the debuffs after falloff.
 */
export function applyDebuffs(
  battle: Battle,
  victim: Agent,
  { LaunchParams, SlowParams, TemporalDmgParams }: DebuffParams,
  hit: Omit<Hit, 'amount'>,
  strength = 1,
): void {
  if (!victim.FDebuff.bEnable || !isActive(victim) || deadZone(strength) <= 0) return;
  const { maths, world } = battle;
  const weakened = (value: number) => maths.f64.mul(value, strength);

  if (LaunchParams && (LaunchParams.Speed > 0 || LaunchParams.Lift > 0)) {
    const push = flat(maths.scale(hit.direction, LaunchParams.Speed), LaunchParams.Lift);
    const underWay = deadZoneVector(victim.FMoving.LaunchVelSum);
    launch(battle, victim, maths.addScaled(underWay, push, strength));
  }
  if (SlowParams && SlowParams.Strength > 0) {
    const slow = world.spawn(debuffs, [FSlowDebuff]);
    slow.set(FSlowDebuff, {
      SlowTarget: victim.id,
      SlowTimeout: SlowParams.Seconds,
      SlowStrength: Math.min(weakened(SlowParams.Strength), 1),
      DmgType: hit.type,
      bJustSpawned: true,
      UniqueID: slow.id,
    });
  }
  if (TemporalDmgParams && TemporalDmgParams.Damage > 0) {
    const burn = world.spawn(debuffs, [FTemporalDmgDebuff]);
    const total = weakened(TemporalDmgParams.Damage);
    burn.set(FTemporalDmgDebuff, {
      TemporalDmgInstigator: hit.instigator,
      TemporalDmgTarget: victim.id,
      TotalTemporalDmg: total,
      RemainingTemporalDmg: total,
      TemporalDmgSegment: TemporalDmgParams.Segments,
      TemporalDmgTimeout: TemporalDmgParams.Interval,
      TemporalDmgInterval: TemporalDmgParams.Interval,
      DmgType: hit.type,
      bJustSpawned: true,
      UniqueID: burn.id,
    });
  }
}
