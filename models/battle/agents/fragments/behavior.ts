import {
  bool,
  defineFragment,
  float,
  handle,
  hashed,
  initially,
  int,
  list,
  query,
  vector,
} from '../../../ecs/index.js';
import { behavior } from '../vocabulary.js';

export const FBehaving = defineFragment('FBehaving', {
  fields: {
    ActiveBehavior: hashed(behavior),
    RequestedBehavior: hashed(behavior),
    bHasSwitchRequest: hashed(bool),
  },
});

export const FSleep = defineFragment('FSleep', { fields: { bEnable: initially(bool, true) } });

export const FPatrol = defineFragment('FPatrol', {
  fields: { bEnable: initially(bool, true), Origin: vector },
});

export const FPatrolling = defineFragment('FPatrolling', {
  fields: { MoveTimeLeft: float, WaitTimeLeft: float },
});

export const FTrace = defineFragment('FTrace', {
  fields: { bEnable: initially(bool, true), Query: query },
});

export const FTracing = defineFragment('FTracing', {
  fields: {
    TraceResult: hashed(handle),
    LockedTarget: handle,
    TimeLeft: float,
    bInitDelayApplied: bool,
    bLostTargetRetraceTriggered: bool,
    bChaseAttackInterruptible: bool,
    ActiveChaseAttackTaskID: int,
    LastKnownTargetLocation: hashed(vector),
  },
});

export const FChase = defineFragment('FChase', { fields: { bEnable: initially(bool, true) } });

export const FReinforce = defineFragment('FReinforce', {
  fields: { bEnable: initially(bool, true), CommandCenter: vector },
});

export const FReinforcing = defineFragment('FReinforcing', {
  fields: {
    CurrentReinforceTarget: handle,
    bHasEverHadTarget: bool,
    TargetEntries: list(handle, 4),
    StuckTimer: float,
    LastDistToTarget: float,
    LastPathIndex: int,
    LastDistToPathPointSq: float,
  },
});

export const FReturn = defineFragment('FReturn', { fields: { bEnable: initially(bool, true) } });

export const FReturning = defineFragment('FReturning', {
  fields: {
    ElapsedTime: hashed(float),
    bJustFinished: hashed(bool),
    SpaceGateCooldown: hashed(float),
    bGoalBlocked: hashed(bool),
    bGoalCoveredByGather: hashed(bool),
    OscillationWindowLeft: hashed(float),
    CarriedGateTime: hashed(float),
    bPendingFailReset: hashed(bool),
    RolledInitDelay: hashed(float),
  },
});

export const FGather = defineFragment('FGather', {
  fields: { bEnable: initially(bool, true), LootQuery: query },
});

export const FGathering = defineFragment('FGathering', {
  fields: { CurrentTargets: list(handle, 4), DetectionCooldownTimeLeft: float },
});
