import * as fc from 'fast-check';
import { ref } from '../../../harness/contract/index.js';
import { netIdOf, withOverrides } from '../core/arguments.js';
import { command } from '../core/feature.js';
import { flat } from '../maths/vectors.js';
import { drift } from './build.js';
import { boxObstacles, capsuleObstacles, splineObstacles } from './kinds.js';

/** Opens or shuts an obstacle, starts or stops it, or takes it away. */
export const alter = command(
  withOverrides(
    { obstacle: ref('obstacle'), change: fc.constantFrom('activation', 'motion', 'removal') },
    { velocity: drift },
  ),
  ({ world }, { obstacle, change, velocity = { x: 1, y: 0 } }) => {
    const parts = [
      ...world.all(boxObstacles).map((one) => ({ one, data: one.FBoxObstGridData })),
      ...world.all(capsuleObstacles).map((one) => ({ one, data: one.FCapsuleObstGridData })),
      ...world.all(splineObstacles).map((one) => ({ one, data: one.FSegmentObstGridData })),
    ];
    for (const { one, data } of parts) {
      if (one.FObstacleNetBinding.LockstepNetID !== netIdOf(obstacle)) continue;
      if (change === 'removal') world.destroy(one);
      else if (change === 'activation') data.bActivated = !data.bActivated;
      else {
        data.bStatic = !data.bStatic;
        data.Velocity = flat(velocity);
      }
    }
  },
);
