import { hashKinds } from '../../ecs/hash.js';
import type { Defect } from '../core/feature.js';
import { hashBattle } from '../core/protocol.js';
import { replace } from '../core/rule.js';
import { boxObstacles, capsuleObstacles, splineObstacles } from '../obstacles/kinds.js';

export const obstaclesUnhashed: Defect = {
  name: 'obstacles-unhashed',
  description: 'Obstacles are left out of the hash that the peers compare',
  replaces: [
    replace(hashBattle, () => ({ world, profile }) => {
      const { layouts, layoutOf } = world.registry;
      const obstacles = [boxObstacles, capsuleObstacles, splineObstacles].map(layoutOf);
      return hashKinds(
        world,
        layouts.filter((layout) => !obstacles.includes(layout)),
        profile,
      );
    }),
  ],
};
