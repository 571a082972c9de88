import type { Vector } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import { raise } from './events.js';
import type { Agent } from './kind.js';
import { isActive } from './queries.js';
import type { DamageType } from './vocabulary.js';

export interface Hit {
  readonly amount: number;
  readonly type: DamageType;
  /** The id of the agent to credit, or 0. */
  readonly instigator: number;
  /** The way that the blow travels: a unit vector, or zero. */
  readonly direction: Vector;
}

/** A rule: how much of a hit gets through to an agent's health. */
export function damageTaken({ maths }: Battle, _victim: Agent, hit: Hit): number {
  return maths.f32.round(hit.amount);
}

/** The one way in which agents lose health. */
export function dealDamage(battle: Battle, victim: Agent, hit: Hit): void {
  if (!isActive(victim)) return;
  const { FHealth } = victim;
  const amount = battle.rule(damageTaken)(battle, victim, hit);
  FHealth.Current = Math.max(battle.maths.f32.sub(FHealth.Current, amount), 0);
  raise(battle, victim, 'hit', hit.instigator);
  if (FHealth.Current > 0) return;
  victim.FDyingTag = true;
  raise(battle, victim, 'death', hit.instigator);
}
