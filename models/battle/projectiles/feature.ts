import type { Feature } from '../core/feature.js';
import { projectileHosts, projectiles } from './kinds.js';

export const projectilesFeature: Feature = { kinds: [projectileHosts, projectiles] };
