import type { World } from '../../ecs/index.js';
import type { Defect } from '../core/feature.js';
import { restoreBattle } from '../core/protocol.js';
import { replace } from '../core/rule.js';

/** An entity that is there before and after a restore is overwritten in place. */
function byKindAndId(world: World) {
  const all = world.registry.layouts.flatMap((layout) => world.entitiesOf(layout));
  return all.map((entity) => [`${entity.kindIndex} ${entity.id}`, entity] as const);
}

// The state is right after the restore. Only later does something pick the wrong target.
export const staleQueryCache: Defect = {
  name: 'stale-query-cache',
  description: "A restore into a used world does not mark the queries' caches dirty",
  replaces: [
    replace(restoreBattle, (restore) => (battle, snapshot) => {
      const { world } = battle;
      const caches = new Map(byKindAndId(world).map(([key, { queryCache }]) => [key, queryCache]));
      restore(battle, snapshot);
      for (const [key, entity] of byKindAndId(world)) entity.queryCache = caches.get(key);
    }),
  ],
};
