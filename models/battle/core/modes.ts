import { FULL_PROFILE, type HashProfile } from '../../ecs/index.js';

/** The subject's modes. They play the same game, and differ in what the hash covers. */
export const MODES: Readonly<Record<string, HashProfile>> = {
  full: FULL_PROFILE,
  specified: { name: 'specified', bEnableFxHash: false },
  'specified-fx': { name: 'specified', bEnableFxHash: true },
};
