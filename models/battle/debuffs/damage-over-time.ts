import type { View } from '../../ecs/index.js';
import { dealDamage } from '../agents/damage.js';
import { type Agent, agents } from '../agents/kind.js';
import type { Battle } from '../core/battle.js';
import { ZERO } from '../maths/vectors.js';
import { liveCausers, withCauser } from './causers.js';
import type { FTemporalDmgDebuff } from './fragments.js';
import { debuffs } from './kind.js';

/** The last segment deals all that is left, so rounding loses nothing. */
function dealSegment(battle: Battle, burn: View<typeof FTemporalDmgDebuff>, victim: Agent): void {
  const { f32 } = battle.maths;
  burn.CurrentSegment++;
  const amount =
    burn.CurrentSegment < burn.TemporalDmgSegment
      ? f32.div(burn.TotalTemporalDmg, Math.max(burn.TemporalDmgSegment, 1))
      : burn.RemainingTemporalDmg;
  burn.RemainingTemporalDmg = f32.sub(burn.RemainingTemporalDmg, amount);
  burn.TemporalDmgTimeout = burn.TemporalDmgInterval;
  const instigator = burn.TemporalDmgInstigator;
  dealDamage(battle, victim, { amount, type: burn.DmgType, instigator, direction: ZERO });
  battle.reached('damage-over-time');
}

export function runDamageOverTime(battle: Battle): void {
  const { world, maths } = battle;
  for (const debuff of world.all(debuffs)) {
    const burn = debuff.FTemporalDmgDebuff;
    if (!burn) continue;
    const victim = world.follow(agents, burn, 'TemporalDmgTarget');
    if (!victim) {
      world.destroy(debuff);
      continue;
    }
    const debuffing = victim.FDebuffing;
    if (burn.bJustSpawned) {
      burn.bJustSpawned = false;
      debuffing.TemporalDmgCausers = withCauser(
        battle,
        debuffing.TemporalDmgCausers,
        burn.UniqueID,
      );
    }
    const isListed = debuffing.TemporalDmgCausers.includes(debuff.id);
    burn.TemporalDmgTimeout = maths.countDown(burn.TemporalDmgTimeout);
    if (isListed && burn.TemporalDmgTimeout === 0) dealSegment(battle, burn, victim);
    if (!isListed || burn.RemainingTemporalDmg <= 0) {
      world.destroy(debuff);
      debuffing.TemporalDmgCausers = liveCausers(battle, debuffing.TemporalDmgCausers);
    }
  }
}
