import type { Vector } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import { deadZone } from '../maths/vectors.js';
import { raise } from './events.js';
import { flinch } from './flinch.js';
import type { Agent } from './kind.js';
import { isActive } from './queries.js';
import { statisticsOf } from './statistics.js';
import { cancelOrders } from './tasks.js';
import { unitOf } from './units.js';
import type { DamageType } from './vocabulary.js';

export interface Hit {
  readonly amount: number;
  readonly type: DamageType;
  /** The id of the agent to credit, or 0. */
  readonly instigator: number;
  /** The way that the blow travels: a unit vector, or zero. */
  readonly direction: Vector;
}

/** A rule: how much of a hit gets through. Armour blunts normal hits, and a unit's own element. */
export function damageTaken({ maths: { f32 } }: Battle, victim: Agent, hit: Hit): number {
  const amount = f32.round(deadZone(hit.amount));
  if (!victim.FDefence.bEnable) return amount;
  const unit = unitOf(victim);
  if (hit.type === 'normal') return Math.max(f32.sub(amount, unit.armour), 0);
  return hit.type === unit.damageType ? f32.mul(amount, 0.5) : amount;
}

function kill(battle: Battle, victim: Agent, hit: Hit): void {
  victim.FDyingTag = true;
  victim.FDying.Instigator = hit.instigator;
  victim.FDying.HitDirection = hit.direction;
  victim.FDying.bIsSuicide = hit.instigator === victim.id;
  raise(battle, victim, 'death', hit.instigator);
}

/** The one way in which agents lose health. */
export function dealDamage(battle: Battle, victim: Agent, hit: Hit): void {
  if (!isActive(victim)) return;
  const { f32 } = battle.maths;
  const { FHealth } = victim;
  const taken = battle.rule(damageTaken)(battle, victim, hit);
  const lost = FHealth.bLockHealth ? 0 : Math.min(taken, FHealth.Current);
  FHealth.Current = f32.sub(FHealth.Current, lost);
  const credited = statisticsOf(battle, hit.instigator);
  if (credited) credited.TotalDamage = f32.add(credited.TotalDamage, lost);

  flinch(victim);
  if (victim.FTracing.bChaseAttackInterruptible) cancelOrders(victim);
  raise(battle, victim, 'hit', hit.instigator);
  battle.reached('agent-hit');
  if (FHealth.Current <= 0) kill(battle, victim, hit);
}
