import type { Feature } from '../core/feature.js';
import { replace } from '../core/rule.js';
import { isBlocked, touchObstacles } from '../core/surroundings.js';
import { alter } from './alter.js';
import { bindComponents } from './bind-components.js';
import { build } from './build.js';
import { boxObstacles, capsuleObstacles, splineObstacles } from './kinds.js';
import { moveObstacles } from './move-obstacles.js';
import { blockLine, pushBody } from './obstruct.js';

export const obstaclesFeature: Feature = {
  kinds: [boxObstacles, capsuleObstacles, splineObstacles],
  replaces: [replace(isBlocked, () => blockLine), replace(touchObstacles, () => pushBody)],
  commands: { build, alter },
  systems: { prepare: { moveObstacles } },
  probes: ['box-stopped-agent', 'capsule-stopped-agent', 'spline-stopped-agent'],
  frame: bindComponents,
};
