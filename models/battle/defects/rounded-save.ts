import { agents } from '../agents/kind.js';
import type { Defect } from '../core/feature.js';
import { saveBattle } from '../core/protocol.js';
import { replace } from '../core/rule.js';

const asPrinted = (value: number) => Number(value.toFixed(6));

export const roundedSave: Defect = {
  name: 'rounded-save',
  description: 'Velocities are saved with six decimals',
  replaces: [
    replace(saveBattle, (save) => (battle) => {
      const movers = battle.world.all(agents).map(({ FMoving }) => FMoving);
      const velocities = movers.map((moving) => moving.CurrentVelocity);
      velocities.forEach(({ x, y, z }, index) => {
        movers[index].CurrentVelocity = { x: asPrinted(x), y: asPrinted(y), z: asPrinted(z) };
      });
      const snapshot = save(battle);
      velocities.forEach((velocity, index) => {
        movers[index].CurrentVelocity = velocity;
      });
      return snapshot;
    }),
  ],
};
