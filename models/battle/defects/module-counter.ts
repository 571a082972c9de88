import { nextTaskId } from '../agents/tasks.js';
import type { Defect } from '../core/feature.js';
import { replace } from '../core/rule.js';

let lastTaskId = 0;

export const moduleCounter: Defect = {
  name: 'module-counter',
  description: 'The counter of task ids lives in the module, and outlives the match',
  replaces: [replace(nextTaskId, () => () => ++lastTaskId)],
};
