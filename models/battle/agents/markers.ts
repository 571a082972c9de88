import { defineFlag, defineTag } from '../../ecs/index.js';

/** A tag's place in this list is its bit in a snapshot. */
export const LIFECYCLE_TAGS = [
  defineTag('FAppearingTag', { hashed: true }),
  defineTag('FDyingTag', { hashed: true }),
  defineTag('FDestroyingTag', { hashed: true }),
];

export const AGENT_FLAGS = [
  defineFlag('Hidden'),
  defineFlag('Selected', { local: true }),
  defineFlag('BeingSelect', { local: true }),
];

/** `Hidden`, as a query's `Flags` mask. */
export const HIDDEN_MASK = 1;
