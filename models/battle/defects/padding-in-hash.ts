import { bitField, excused } from '../../ecs/index.js';
import type { Defect } from '../core/feature.js';
import { after } from '../core/rule.js';
import { FBoxObstGridData } from '../obstacles/fragments.js';
import { boxObstacles } from '../obstacles/kinds.js';
import { moveObstacles } from '../obstacles/move-obstacles.js';

// Not through `defineFragment`, which refuses it.
const FGridDataWithSpareBit = {
  ...FBoxObstGridData,
  fields: { ...FBoxObstGridData.fields, bHasMoved: excused(bitField, 'set anew on each tick') },
};

// Peers that play on agree. A restored box lacks the bit, so its snapshot is refused.
export const paddingInHash: Defect = {
  name: 'padding-in-hash',
  description: "An unsaved bit shares the byte of a box's flags, which is hashed whole",
  overrides: [FGridDataWithSpareBit],
  replaces: [
    after(moveObstacles, ({ world }) => {
      for (const box of world.all(boxObstacles)) {
        box.get(FGridDataWithSpareBit).bHasMoved = !box.FBoxObstGridData.bStatic;
      }
    }),
  ],
};
