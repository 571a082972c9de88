import { isCritical } from '../agents/roll-damage.js';
import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';

export const unseededRandom: Defect = {
  name: 'unseeded-random',
  description: 'A critical hit is rolled with Math.random',
  replaces: [replace(isCritical, () => (_, probability) => Math.random() < probability)],
};
