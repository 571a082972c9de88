import { wayApart } from '../agents/movement/avoid.js';
import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';

export const nanSign: Defect = {
  name: 'nan-sign',
  description: 'Two agents on one spot normalise a zero vector, and part by the sign of the NaN',
  replaces: [
    replace(wayApart, () => ({ maths }, agent, other) => {
      const { f64 } = maths;
      const [own, theirs] = [agent.FLocating.Location, other.FLocating.Location];
      const away = maths.scale(maths.sub(own, theirs), f64.div(1, maths.distance(own, theirs)));
      if (Number.isFinite(away.x)) return { ...away, z: 0 };
      return { x: f64.signBit(away.x) ? -1 : 1, y: 0, z: 0 };
    }),
  ],
};
