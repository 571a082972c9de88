import { defineKind } from '../../ecs/index.js';
import { FCollider, FLocating, FRotating } from '../agents/fragments/body.js';
import { FDeterminism } from '../agents/fragments/identity.js';
import { LIFECYCLE_TAGS } from '../agents/markers.js';
import {
  FBoxObstacle,
  FBoxObstGridData,
  FCapsuleObstacle,
  FCapsuleObstGridData,
  FObstacleNetBinding,
  FSegmentObstGridData,
  FSplineObstacle,
} from './fragments.js';

export const boxObstacles = defineKind({
  name: 'boxObstacles',
  fragments: [
    FBoxObstGridData,
    FBoxObstacle,
    FObstacleNetBinding,
    FLocating,
    FRotating,
    FDeterminism,
  ],
  markers: LIFECYCLE_TAGS,
  hash: {
    obstacleBox: [FBoxObstGridData, FLocating, FRotating, FObstacleNetBinding, FDeterminism],
  },
  gated: true,
});

export const capsuleObstacles = defineKind({
  name: 'capsuleObstacles',
  fragments: [
    FCapsuleObstGridData,
    FCollider,
    FCapsuleObstacle,
    FObstacleNetBinding,
    FLocating,
    FRotating,
    FDeterminism,
  ],
  markers: LIFECYCLE_TAGS,
  hash: {
    obstacleCapsule: [
      FCapsuleObstGridData,
      FCollider,
      FLocating,
      FRotating,
      FObstacleNetBinding,
      FDeterminism,
    ],
  },
  gated: true,
});

export const splineObstacles = defineKind({
  name: 'splineObstacles',
  fragments: [
    FSegmentObstGridData,
    FSplineObstacle,
    FObstacleNetBinding,
    FLocating,
    FRotating,
    FDeterminism,
  ],
  markers: LIFECYCLE_TAGS,
  hash: {
    obstacleSpline: [
      FSegmentObstGridData,
      FSplineObstacle,
      FLocating,
      FRotating,
      FObstacleNetBinding,
      FDeterminism,
    ],
  },
  gated: true,
});
