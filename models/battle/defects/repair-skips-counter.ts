import { FWorldCore } from '../../ecs/world-core.js';
import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { mend } from '../repair/feature.js';

export const repairSkipsCounter: Defect = {
  name: 'repair-skips-counter',
  description: 'A repair brings the entities over, and leaves the id counter as it was',
  replaces: [
    replace(mend, (previous) => (battle, response) => {
      const { NextUniqueID } = battle.world.globals.get(FWorldCore);
      previous(battle, response);
      battle.world.globals.set(FWorldCore, { NextUniqueID });
    }),
  ],
};
