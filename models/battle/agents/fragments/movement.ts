import {
  bool,
  defineFragment,
  derived,
  enumeration,
  float,
  hashed,
  initially,
  int,
  list,
  text,
  vector,
  vector2,
} from '../../../ecs/index.js';
import { UP } from '../../maths/vectors.js';
import { fingerprintOf } from '../path-fingerprint.js';
import { FLOW_FIELDS } from '../vocabulary.js';

const navigationMode = enumeration(['none', 'direct', 'path', 'flowField']);

export const FMove = defineFragment('FMove', { fields: { bEnable: initially(bool, true) } });

export const FMoving = defineFragment('FMoving', {
  fields: {
    CurrentVelocity: hashed(vector),
    DesiredVelocity: hashed(vector),
    PendingInputVector: hashed(vector),
    LastInputVector: hashed(vector),
    CurrentAngularVelocity: hashed(float),
    SteeringAngle: hashed(float),
    Goal: hashed(vector),
    MoveState: hashed(enumeration(['idle', 'moving', 'arrived', 'launched', 'falling'])),
    ActiveMoveToTaskID: hashed(int),
    LaunchVelSum: hashed(vector),
    PushBackSpeedOverride: hashed(float),
    FlyingHeight: hashed(float),
    MoveSpeedMult: hashed(initially(float, 1)),
    TurnSpeedMult: hashed(initially(float, 1)),
    CurrentTilt: hashed(vector),
    CachedGroundNormal: initially(vector, UP),
    CachedGroundZ: hashed(float),
    LaunchingTimeLeft: hashed(float),
    FallingTimer: hashed(float),
    SceneSweepTimer: hashed(float),
    AverageSpeed: hashed(float),
    bMovingToGoal: hashed(bool),
    bPreviouslyInAcceptanceRadius: hashed(bool),
    bCachedHitGround: hashed(bool),
    bHasRecentSceneHit: hashed(bool),
    bCachedSupportedByCollision: hashed(bool),
    bCachedTouchingObst: hashed(bool),
    bCachedIsAvoidingObst: hashed(bool),
    bCachedLocalDisturbance: hashed(bool),
    bCachedSideStepObligation: hashed(bool),
    bAlignReverseActive: hashed(bool),
    bMoveToLocked: hashed(bool),
    bMoveToSuspended: hashed(bool),
    bMoveInputIgnored: hashed(bool),
    bComponentDrivenPosition: hashed(bool),
    bStopActiveMovement: hashed(bool),
    bCachedCollidedAgent: hashed(bool),
    RotationalResistance: hashed(float),
  },
});

export const FAvoidance = defineFragment('FAvoidance', {
  fields: { bEnable: initially(bool, true), bUseTrafficRules: initially(bool, true) },
});

export const FAvoiding = defineFragment('FAvoiding', {
  fields: {
    CurrentVelocity: vector2,
    DesiredVelocity: vector2,
    AvoidingVelocity: vector2,
    MaxSpeed: float,
    AvoidRadius: float,
    bCanAvoid: initially(bool, true),
  },
});

export const FNavigation = defineFragment('FNavigation', {
  fields: { FlowFieldToUse: text(FLOW_FIELDS) },
});

export const FNavigating = defineFragment('FNavigating', {
  fields: {
    PathPoints: list(vector2, 4),
    TimeLeft: hashed(float),
    CurrentPathIndex: hashed(int),
    LastFlowFieldDirection: hashed(vector),
    ChangeDirectionTimeLeft: hashed(float),
    PathReactionTimeLeft: hashed(float),
    PreviousNavMode: hashed(navigationMode),
    RequestedNavMode: hashed(navigationMode),
    bIsPathPatched: hashed(bool),
    LastSampledCellsHash: hashed(int),
    FlowFieldLayerHandle: hashed(int),
    PathFingerprint: derived(int),
  },
  hashOrder: [
    'CurrentPathIndex',
    'TimeLeft',
    'ChangeDirectionTimeLeft',
    'PathReactionTimeLeft',
    'LastFlowFieldDirection',
    'LastSampledCellsHash',
    'PreviousNavMode',
    'RequestedNavMode',
    'FlowFieldLayerHandle',
    'bIsPathPatched',
    'PathFingerprint',
  ],
  restore(navigating) {
    navigating.PathFingerprint = fingerprintOf(navigating.PathPoints);
  },
});
