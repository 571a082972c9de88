import type { View } from '../../ecs/index.js';
import { type Agent, agents } from '../agents/kind.js';
import type { DamageType } from '../agents/vocabulary.js';
import type { Battle } from '../core/battle.js';
import { liveCausers, withCauser } from './causers.js';
import type { FSlowDebuff } from './fragments.js';
import { debuffs } from './kind.js';

/** A rule: how long a slow still has, one tick on. */
export function secondsLeftOf({ maths }: Battle, slow: View<typeof FSlowDebuff>): number {
  return maths.countDown(slow.SlowTimeout);
}

/** Of each damage type only the strongest slow counts. Those of different types multiply. */
function combineSlows({ world, maths: { f32 } }: Battle, { FDebuffing }: Agent): void {
  const strongest = new Map<DamageType, number>();
  for (const id of FDebuffing.SlowCausers) {
    const slow = world.find(debuffs, id)?.FSlowDebuff;
    if (!slow) continue;
    strongest.set(slow.DmgType, Math.max(strongest.get(slow.DmgType) ?? 0, slow.SlowStrength));
  }
  let left = 1;
  for (const strength of strongest.values()) left = f32.mul(left, f32.sub(1, strength));
  FDebuffing.CombinedSlowMult = Math.max(left, 0);
}

export function runSlows(battle: Battle): void {
  const { world } = battle;
  for (const debuff of world.all(debuffs)) {
    const slow = debuff.FSlowDebuff;
    if (!slow) continue;
    const victim = world.follow(agents, slow, 'SlowTarget');
    if (!victim) {
      world.destroy(debuff);
      continue;
    }
    const debuffing = victim.FDebuffing;
    if (slow.bJustSpawned) {
      slow.bJustSpawned = false;
      debuffing.SlowCausers = withCauser(battle, debuffing.SlowCausers, slow.UniqueID);
      battle.reached('agent-slowed');
    }
    slow.SlowTimeout = battle.rule(secondsLeftOf)(battle, slow);
    if (slow.SlowTimeout === 0 || !debuffing.SlowCausers.includes(debuff.id)) {
      world.destroy(debuff);
      debuffing.SlowCausers = liveCausers(battle, debuffing.SlowCausers);
    }
    combineSlows(battle, victim);
  }
}
