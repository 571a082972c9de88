import { defineKind } from '../../ecs/index.js';
import { FLocating, FRotating, FScaling } from '../agents/fragments/body.js';
import { FDeterminism } from '../agents/fragments/identity.js';
import { LIFECYCLE_TAGS } from '../agents/markers.js';
import { FHostHierarchy } from '../hosts/fragments.js';
import {
  FProjectileConfig_Final,
  FProjectileEvent,
  FProjectileEventRT,
  FProjectileMove_Ballistic,
  FProjectileMove_Tracking,
  FProjectileMoving_Ballistic,
  FProjectileMoving_Interped,
  FProjectileMoving_Tracking,
  FProjectileParams,
  FProjectileParamsRT,
  FProjectileSpawn,
  FProjectileVisualizing,
} from './fragments.js';
import {
  FDamage_Beam,
  FDamage_Point,
  FDamage_Radial,
  FDebuff_Beam,
  FDebuff_Point,
  FDebuff_Radial,
} from './payload-fragments.js';

export const projectileHosts = defineKind({
  name: 'projectileHosts',
  fragments: [FProjectileConfig_Final, FHostHierarchy, FDeterminism],
  markers: LIFECYCLE_TAGS,
  hash: { projectileHost: [FProjectileConfig_Final, FHostHierarchy, FDeterminism] },
  gated: true,
});

export const projectiles = defineKind({
  name: 'projectiles',
  fragments: [
    FProjectileParams,
    FProjectileParamsRT,
    FProjectileVisualizing,
    FProjectileMove_Ballistic,
    FProjectileMove_Tracking,
    FProjectileSpawn,
    FProjectileEvent,
    FProjectileEventRT,
    FDeterminism,
    FLocating,
    FRotating,
    FScaling,
  ],
  variants: [
    { of: [FProjectileMoving_Interped, FProjectileMoving_Ballistic, FProjectileMoving_Tracking] },
    { of: [FDamage_Point, FDamage_Radial, FDamage_Beam] },
    { of: [FDebuff_Point, FDebuff_Radial, FDebuff_Beam] },
  ],
  markers: LIFECYCLE_TAGS,
  hash: {
    projectile: [FProjectileParams, FProjectileParamsRT, FDeterminism],
    projectileVariant: [
      FProjectileMoving_Interped,
      FProjectileMoving_Ballistic,
      FProjectileMoving_Tracking,
    ],
  },
  gated: true,
});
