import type { Battle } from '../core/battle.js';
import { dealDamage } from './damage.js';
import type { Agent } from './kind.js';

/** A rule: a ranged unit's attack. It lands at once, unless a feature makes it a projectile. */
export function shoot(battle: Battle, attacker: Agent, target: Agent): void {
  dealDamage(battle, target, {
    amount: attacker.FDamage.Damage,
    type: 'normal',
    instigator: attacker.id,
    direction: attacker.FRotating.Direction,
  });
}
