import { defineFragment, hashed, vector } from '../../ecs/index.js';
import type { Defect } from '../core/feature.js';
import { FFxVisualizing } from '../fx/fragments.js';

export const renderInHash: Defect = {
  name: 'render-in-hash',
  description: "An effect's interpolated location is hashed, so the frame rate reaches the hash",
  overrides: [
    defineFragment(FFxVisualizing.name, {
      group: FFxVisualizing.group,
      fields: { ...FFxVisualizing.fields, CachedWorldLocation: hashed(vector) },
    }),
  ],
};
