import { isWalking } from '../agents/animate.js';
import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';

export const subnormalBranch: Defect = {
  name: 'subnormal-branch',
  description: 'The walk animation tests a decayed average speed with > 0',
  replaces: [
    replace(
      isWalking,
      () =>
        ({ maths }, agent) =>
          maths.f32.less(0, agent.FMoving.AverageSpeed),
    ),
  ],
};
