import { aimPointOf } from '../agents/strike.js';
import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';

export const frameTimeInSim: Defect = {
  name: 'frame-time-in-sim',
  description: 'An attacker aims at where its target is drawn, which frames advance',
  replaces: [replace(aimPointOf, () => (target) => target.FVisualizing.Location)],
};
