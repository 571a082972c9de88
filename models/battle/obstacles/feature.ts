import type { Feature } from '../core/feature.js';
import { boxObstacles, capsuleObstacles, splineObstacles } from './kinds.js';

export const obstaclesFeature: Feature = {
  kinds: [boxObstacles, capsuleObstacles, splineObstacles],
};
