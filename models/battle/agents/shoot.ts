import type { Battle } from '../core/battle.js';
import { applyDebuffs } from '../debuffs/apply-debuffs.js';
import { dealDamage } from './damage.js';
import type { Agent } from './kind.js';
import { rollDamage } from './roll-damage.js';
import { unitOf } from './units.js';

const CRITICAL_HITS = { PercentDmg: 0, CritDmgMult: 1.5, CritProbability: 0.25 };

/** An agent's own attack reaches its target. */
export function landBlow(battle: Battle, attacker: Agent, target: Agent): void {
  const unit = unitOf(attacker);
  const weapon = { ...CRITICAL_HITS, Damage: attacker.FDamage.Damage };
  const hit = {
    amount: rollDamage(battle, attacker.FDeterminism, target, weapon),
    type: unit.damageType,
    instigator: attacker.id,
    direction: attacker.FRotating.Direction,
  };
  dealDamage(battle, target, hit);
  applyDebuffs(battle, target, unit.debuffs, hit);
}

/** A rule: a ranged unit's attack. It lands at once, unless a feature makes it a projectile. */
export function shoot(battle: Battle, attacker: Agent, target: Agent): void {
  landBlow(battle, attacker, target);
}
