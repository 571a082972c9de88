import { bool, defineFragment } from '../../ecs/index.js';
import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { resetSlot } from '../hosts/pool.js';
import { FProjectileEventRT } from '../projectiles/fragments.js';
import { detonate } from '../projectiles/payloads.js';
import { projectilePool } from '../projectiles/projectile.js';

const FEventsWithFlag = defineFragment(FProjectileEventRT.name, {
  excused: FProjectileEventRT.excused,
  fields: { ...FProjectileEventRT.fields, bHasDetonated: bool },
});

// Peers that played the whole match agree, on a dud. One that was restored has a clean slot.
export const dirtyPoolSlot: Defect = {
  name: 'dirty-pool-slot',
  description: 'A reused projectile keeps an unsaved flag, which says that it has gone off',
  overrides: [FEventsWithFlag],
  replaces: [
    replace(detonate, (previous) => (battle, projectile, body) => {
      const events = projectile.get(FEventsWithFlag);
      if (events.bHasDetonated) return;
      previous(battle, projectile, body);
      events.bHasDetonated = projectile.FProjectileParams.Health <= 0;
    }),
    replace(resetSlot, (previous) => (battle, pool, slot) => {
      const isStale = pool === projectilePool && slot.get(FEventsWithFlag).bHasDetonated;
      previous(battle, pool, slot);
      if (isStale) slot.get(FEventsWithFlag).bHasDetonated = true;
    }),
  ],
};
