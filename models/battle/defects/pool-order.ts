import type { Defect } from '../core/feature.js';
import { restoreBattle } from '../core/protocol.js';
import { after } from '../core/rule.js';
import { FPools } from '../hosts/pool.js';

export const poolOrder: Defect = {
  name: 'pool-order',
  description: "A restore rebuilds each pool's free list in order of id, not of release",
  replaces: [
    after(restoreBattle, ({ world }, _snapshot) => {
      const pools = world.globals.get(FPools);
      for (const name of Object.keys(FPools.fields) as (keyof typeof FPools.fields)[]) {
        pools[name] = pools[name].toSorted((a, b) => a - b);
      }
    }),
  ],
};
