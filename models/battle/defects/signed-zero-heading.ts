import { headingOf } from '../agents/movement/turn.js';
import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { isNearZero } from '../maths/vectors.js';

export const signedZeroHeading: Defect = {
  name: 'signed-zero-heading',
  description: 'The heading of a velocity that has decayed to nothing follows the sign of its zero',
  replaces: [
    replace(headingOf, (previous) => (battle, velocity) => {
      if (!isNearZero(velocity)) return previous(battle, velocity);
      // As atan2(0, x) has it: half a turn for any negative x, and for −0.
      return battle.maths.f64.signBit(velocity.x) ? Math.PI : 0;
    }),
  ],
};
