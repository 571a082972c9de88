import { previewStream } from '../agents/display/selection.js';
import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';

export const previewDrawsRandom: Defect = {
  name: 'preview-draws-random',
  description: "A local preview draws from the agent's own random stream",
  replaces: [replace(previewStream, () => (agent) => agent.FDeterminism)],
};
