import { agentsFeature } from './agents/feature.js';
import { auditFeature } from './audit/feature.js';
import type { Feature } from './core/feature.js';
import { debuffsFeature } from './debuffs/feature.js';
import { faultsFeature } from './faults/feature.js';
import { fxFeature } from './fx/feature.js';
import { groundFeature } from './ground/feature.js';
import { hostsFeature } from './hosts/feature.js';
import { lootFeature } from './loot/feature.js';
import { obstaclesFeature } from './obstacles/feature.js';
import { projectilesFeature } from './projectiles/feature.js';
import { repairFeature } from './repair/feature.js';

/** The whole game. Within a phase, systems run in this order. */
export const FEATURES: readonly Feature[] = [
  groundFeature,
  agentsFeature,
  debuffsFeature,
  obstaclesFeature,
  hostsFeature,
  fxFeature,
  projectilesFeature,
  lootFeature,
  repairFeature,
  faultsFeature,
  auditFeature,
];
