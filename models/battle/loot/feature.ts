import type { Feature } from '../core/feature.js';
import { loot, lootHosts } from './kinds.js';

export const lootFeature: Feature = { kinds: [lootHosts, loot] };
