import { defineFragment, excused } from '../../ecs/index.js';
import { FPatrol } from '../agents/fragments/behavior.js';
import type { Defect } from '../core/feature.js';

export const unsavedSwitch: Defect = {
  name: 'unsaved-switch',
  description: 'FPatrol.bEnable can be switched at run time, but is not saved',
  overrides: [
    defineFragment('FPatrol', {
      fields: {
        ...FPatrol.fields,
        bEnable: excused(FPatrol.fields.bEnable, 'comes from the template'),
      },
    }),
  ],
};
