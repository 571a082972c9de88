import { UNMENTIONED_CHECKPOINTS_MAX } from '../authority/authority.js';
import type { TerrainFault } from '../session/faults.js';
import type { Recovery } from '../session/incident.js';

interface RightRecovery {
  /** Each is one whole course that the replica may take. */
  courses: Recovery[][];
  /** How many checkpoints it may compare before it is mended. */
  checkpointsMax: number;
}

const REFUSED: Recovery[] = ['rejoin:feature-ops-refused'];

/** What each fault calls for when it is the only one. Written apart from the shell it judges. */
export const RIGHT_RECOVERIES: Record<TerrainFault['type'], RightRecovery> = {
  flipCode: { courses: [['repair']], checkpointsMax: 1 },
  rotCode: { courses: [['repair', 'repair', 'rejoin:two-repairs'], ['repair']], checkpointsMax: 2 },
  skewDigest: { courses: [['resync']], checkpointsMax: 1 },
  skewNextId: { courses: [['resync'], REFUSED], checkpointsMax: 1 },
  loseFeature: { courses: [['repair'], REFUSED], checkpointsMax: 1 },
  loseStroke: { courses: [['rejoin:dropped-step']], checkpointsMax: UNMENTIONED_CHECKPOINTS_MAX },
  loseMask: { courses: [['rejoin:unknown-mask']], checkpointsMax: UNMENTIONED_CHECKPOINTS_MAX },
  // A record that leaves the same codes either way shows only in the digest.
  garblePatch: { courses: [['repair'], ['resync']], checkpointsMax: 1 },
  garbleStep: { courses: [['repair'], ['resync']], checkpointsMax: 1 },
  garbleFeatureOps: { courses: [REFUSED], checkpointsMax: 0 },
  loseRecord: { courses: [['rejoin:broken-log']], checkpointsMax: 0 },
};
