import { bool, defineFragment } from '../../ecs/index.js';
import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { resetSlot } from '../hosts/pool.js';
import { FProjectileEventRT } from '../projectiles/fragments.js';
import { projectiles } from '../projectiles/kinds.js';
import { isFlying, projectilePool } from '../projectiles/projectile.js';
import { runProjectiles } from '../projectiles/run-projectiles.js';

const FEventsWithFlag = defineFragment(FProjectileEventRT.name, {
  excused: FProjectileEventRT.excused,
  fields: { ...FProjectileEventRT.fields, bIsSpent: bool },
});

// Peers that played the whole match agree, on a dud. One that was restored has a clean slot.
export const dirtyPoolSlot: Defect = {
  name: 'dirty-pool-slot',
  description: 'A reused projectile keeps an unsaved flag, which says that it is spent',
  overrides: [FEventsWithFlag],
  replaces: [
    replace(runProjectiles, (previous) => (battle) => {
      const flying = battle.world.all(projectiles).filter(isFlying);
      for (const one of flying) {
        if (one.get(FEventsWithFlag).bIsSpent) one.FProjectileParams.Health = 0;
      }
      previous(battle);
      for (const one of flying) one.get(FEventsWithFlag).bIsSpent = !isFlying(one);
    }),
    replace(resetSlot, (previous) => (battle, pool, slot) => {
      const isStale = pool === projectilePool && slot.get(FEventsWithFlag).bIsSpent;
      previous(battle, pool, slot);
      if (isStale) slot.get(FEventsWithFlag).bIsSpent = true;
    }),
  ],
};
