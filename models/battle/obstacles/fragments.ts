import {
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

export const FBoxObstGridData = defineFragment('FBoxObstGridData', {
  group: 'obstacleBox',
  fields: {
    HalfExtents: hashed(vector),
    Orientation: quaternion,
    Center2D: hashed(vector2),
    Velocity: vector,
    UniqueID: int,
    bStatic: bool,
    bActivated: hashed(bool),
    bOverrideSpeedLimit: bool,
    bInsideOut: hashed(bool),
    bForceHybridFF: bool,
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
    bCanAvoid: initially(bool, true),
    bStatic: bool,
    bActivated: hashed(bool),
    bOverrideSpeedLimit: bool,
    bIsCylinder: hashed(bool),
    bForceHybridFF: bool,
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
    isConvex_: bool,
    bStatic: bool,
    bActivated: hashed(bool),
    bOverrideSpeedLimit: bool,
    bForceHybridFF: bool,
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
