import { defineFragment } from '../../ecs/index.js';
import { FPathPlanner } from '../agents/movement/paths.js';
import type { Defect } from '../core/feature.js';

export const unsavedCursor: Defect = {
  name: 'unsaved-cursor',
  description: 'The cursor by which agents take turns to plan paths is not saved',
  overrides: [
    defineFragment('FPathPlanner', {
      fields: FPathPlanner.fields,
      excused: 'only spreads the work',
    }),
  ],
};
