import { agents } from '../agents/kind.js';
import type { Defect } from '../core/feature.js';
import { restoreBattle } from '../core/protocol.js';
import { replace } from '../core/rule.js';

// The state is right after the restore. Only later does an agent look for the wrong enemies.
export const staleQueryCache: Defect = {
  name: 'stale-query-cache',
  description: "A restore into a used world does not mark the caches of agents' queries dirty",
  replaces: [
    replace(restoreBattle, (restore) => (battle, snapshot) => {
      const { world } = battle;
      const caches = new Map(world.all(agents).map(({ id, queryCache }) => [id, queryCache]));
      restore(battle, snapshot);
      for (const agent of world.all(agents)) agent.queryCache = caches.get(agent.id);
    }),
  ],
};
