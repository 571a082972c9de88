import { defineKind } from '../../ecs/index.js';
import { FLocating, FRotating, FScaling } from '../agents/fragments/body.js';
import { FDeterminism } from '../agents/fragments/identity.js';
import { LIFECYCLE_TAGS } from '../agents/markers.js';
import { FHostHierarchy } from '../hosts/fragments.js';
import {
  FLootConfig_Final,
  FLootGridData,
  FLootMoving_Ballistic,
  FLootMoving_Interped_Gather,
  FLootMoving_Interped_Spawn,
  FLootParams,
  FLootParamsRT,
  FLootVisualizing,
} from './fragments.js';

export const lootHosts = defineKind({
  name: 'lootHosts',
  fragments: [FLootConfig_Final, FHostHierarchy, FDeterminism],
  markers: LIFECYCLE_TAGS,
  hash: { lootHost: [FLootConfig_Final, FHostHierarchy, FDeterminism] },
  gated: true,
});

export const loot = defineKind({
  name: 'loot',
  fragments: [
    FLootParams,
    FLootParamsRT,
    FLootVisualizing,
    FLootMoving_Interped_Gather,
    FLootGridData,
    FDeterminism,
    FLocating,
    FRotating,
    FScaling,
  ],
  variants: [{ of: [FLootMoving_Ballistic, FLootMoving_Interped_Spawn], required: true }],
  markers: LIFECYCLE_TAGS,
  hash: {
    loot: [FLootParamsRT, FLootMoving_Interped_Gather, FDeterminism],
    lootVariant: [FLootMoving_Ballistic, FLootMoving_Interped_Spawn],
  },
  gated: true,
});
