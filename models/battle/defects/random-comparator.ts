import { pickTarget } from '../agents/trace.js';
import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { roll } from '../maths/roll.js';

export const randomComparator: Defect = {
  name: 'random-comparator',
  description: 'Ties between targets are drawn from the seeded stream inside a sort',
  replaces: [
    replace(pickTarget, () => (seeker, candidates) => {
      candidates.sort((a, b) => a.rank - b.rank || roll(seeker.FDeterminism) - 0.5);
      return candidates.at(0)?.agent;
    }),
  ],
};
