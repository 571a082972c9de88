import type { Battle } from '../core/battle.js';
import { roll, type Stream } from '../maths/roll.js';
import type { Agent } from './kind.js';

interface Weapon {
  readonly Damage: number;
  /** A share of the victim's maximum health, on top. */
  readonly PercentDmg: number;
  readonly CritDmgMult: number;
  readonly CritProbability: number;
}

/** A rule. */
export function isCritical(stream: Stream, probability: number): boolean {
  return roll(stream) < probability;
}

/** What one blow of a weapon comes to, before the victim's defence. */
export function rollDamage(battle: Battle, stream: Stream, victim: Agent, weapon: Weapon): number {
  const { f32 } = battle.maths;
  const amount = f32.mulAdd(victim.FHealth.Maximum, weapon.PercentDmg, weapon.Damage);
  if (!battle.rule(isCritical)(stream, weapon.CritProbability)) return f32.round(amount);
  battle.reached('critical-hit');
  return f32.round(f32.mul(amount, weapon.CritDmgMult));
}
