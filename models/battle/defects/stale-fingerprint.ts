import { FNavigating } from '../agents/fragments/movement.js';
import type { Defect } from '../core/feature.js';

export const staleFingerprint: Defect = {
  name: 'stale-fingerprint',
  description: 'A restore does not recompute PathFingerprint',
  overrides: [{ ...FNavigating, restore: undefined }],
};
