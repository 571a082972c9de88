import {
  bitField,
  bool,
  defineFragment,
  excused,
  float,
  hashed,
  initially,
  int,
  list,
  quaternion,
  text,
  vector,
  vector2,
} from '../../ecs/index.js';
import { UP } from '../maths/vectors.js';

export const FObstacleNetBinding = defineFragment('FObstacleNetBinding', {
  group: 'obstacleCommon',
  fields: { LockstepNetID: hashed(int), ComponentPath: text(['', 'gate', 'wall']) },
});

// The flags of each grid data share one byte, so the hash sees the unhashed ones too.
export const FBoxObstGridData = defineFragment('FBoxObstGridData', {
  group: 'obstacleBox',
  fields: {
    HalfExtents: hashed(vector),
    Orientation: quaternion,
    Center2D: hashed(vector2),
    Velocity: vector,
    UniqueID: int,
    bStatic: bitField,
    bActivated: hashed(bitField),
    bOverrideSpeedLimit: bitField,
    bInsideOut: hashed(bitField),
    bForceHybridFF: bitField,
    RelativeLocation: excused(vector, 'set on the copy in each grid cell, never on the entity'),
  },
});

export const FCapsuleObstGridData = defineFragment('FCapsuleObstGridData', {
  group: 'obstacleCapsule',
  fields: {
    UpVector: initially(vector, UP),
    Velocity: vector,
    UniqueID: int,
    Radius: hashed(float),
    HalfHeight: hashed(float),
    bCanAvoid: initially(bitField, true),
    bStatic: bitField,
    bActivated: hashed(bitField),
    bOverrideSpeedLimit: bitField,
    bIsCylinder: hashed(bitField),
    bForceHybridFF: bitField,
    RelativeLocation: excused(vector, 'set on the copy in each grid cell, never on the entity'),
  },
});

export const FSegmentObstGridData = defineFragment('FSegmentObstGridData', {
  group: 'obstacleSpline',
  fields: {
    GroupID: int,
    Velocity: vector,
    center: hashed(vector),
    point: vector2,
    nextPoint: vector2,
    unitDir: vector2,
    nextUnitDir: vector2,
    pointZ: hashed(float),
    height: hashed(float),
    isConvex_: bitField,
    bStatic: bitField,
    bActivated: hashed(bitField),
    bOverrideSpeedLimit: bitField,
    bForceHybridFF: bitField,
    Index: int,
    RelativeLocation: excused(vector, 'set on the copy in each grid cell, never on the entity'),
  },
});

export const FSplineObstacle = defineFragment('FSplineObstacle', {
  group: 'obstacleSpline',
  fields: {
    LocalSamplePoints: list(vector, 6),
    WorldBaseLoc: hashed(vector),
    WorldBaseRot: hashed(quaternion),
    bFlipDirection: bool,
    bStatic: excused(bool, 'the grid data holds the flag that counts'),
    bRegistered: excused(bool, 'a restored obstacle registers again'),
    BoundComponent: excused(int, 'a pointer, linked again through FObstacleNetBinding'),
  },
});

export const FBoxObstacle = defineFragment('FBoxObstacle', {
  excused: 'points at a local component; the grid data holds the static flag',
  fields: { bStatic: bool, bRegistered: bool, BoundComponent: int },
});

export const FCapsuleObstacle = defineFragment('FCapsuleObstacle', {
  excused: 'points at a local component; the grid data holds the static flag',
  fields: { bStatic: bool, bRegistered: bool, BoundComponent: int },
});
