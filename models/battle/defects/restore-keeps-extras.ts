import { World } from '../../ecs/index.js';
import { FWorldCore } from '../../ecs/world-core.js';
import type { Defect } from '../core/feature.js';
import { restoreBattle } from '../core/protocol.js';
import { replace } from '../core/rule.js';

export const restoreKeepsExtras: Defect = {
  name: 'restore-keeps-extras',
  description:
    'A restore into a used world keeps the entities that were spawned after the snapshot',
  replaces: [
    replace(restoreBattle, (restore) => (battle, snapshot) => {
      const { world } = battle;
      const used = new World(world.registry, world.options, [...world.parts]);
      used.swap(world);
      restore(battle, snapshot);
      const { NextUniqueID } = world.globals.get(FWorldCore);
      for (const entity of world.registry.layouts.flatMap((layout) => used.entitiesOf(layout))) {
        if (entity.id >= NextUniqueID) world.clone(entity, entity.id);
      }
      used.dispose();
    }),
  ],
};
