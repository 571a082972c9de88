import {
  bool,
  defineFragment,
  double,
  excused,
  float,
  handle,
  hashed,
  initially,
  int,
  list,
  query,
  randomStream,
  struct,
  text,
  transform,
  vector,
} from '../../ecs/index.js';
import { awaitedBehavior, spawnOrigin } from '../hosts/fragments.js';

export const PROJECTILE_ASSET_NAMES = [
  'arrow',
  'shell',
  'dart',
  'mine',
  'laser',
  'fireball',
  'bolt',
  'drone',
] as const;
export const IGNORED_MAX = 4;

export const FProjectileConfig_Final = defineFragment('FProjectileConfig_Final', {
  group: 'projectile',
  fields: {
    bEnable: initially(bool, true),
    ProjectileConfigDataAsset: text(['', ...PROJECTILE_ASSET_NAMES]),
    Multipliers: struct({ Damage: initially(float, 1), Scale: initially(float, 1) }),
    Transform: transform,
    bAttached: bool,
    SpawnOrigin: spawnOrigin,
    Delay: float,
    BindToAnimIndex: initially(int, -1),
    InheritFromInstigator: bool,
    bDespawnWhenNoParent: bool,
    SpawnProbability: initially(float, 1),
    AgentBehaviorState: awaitedBehavior,
    RandomStream: randomStream,
    OwnerEntity: handle,
    AttachToEntity: handle,
    TargetEntity: handle,
    SpawnTransform: hashed(transform),
    InitialRelativeTransform: transform,
    FromPoint: vector,
    ToPoint: vector,
    TargetVelocity: vector,
    bInitialized: bool,
    bSpawned: hashed(bool),
    bShouldDestroy: hashed(bool),
    SpawnedProjectile: handle,
    bIsPooled: hashed(bool),
    PoolCountdown: hashed(int),
    ProjectileConfigDataAssetPtr: excused(
      int,
      'a cache of the saved asset path, resolved again when needed',
    ),
  },
  hashOrder: ['bSpawned', 'bShouldDestroy', 'bIsPooled', 'PoolCountdown', 'SpawnTransform'],
});

export const FProjectileParams = defineFragment('FProjectileParams', {
  group: 'projectile',
  fields: {
    LifeSpan: float,
    Health: hashed(int),
    Query: query,
  },
});

export const FProjectileParamsRT = defineFragment('FProjectileParamsRT', {
  group: 'projectile',
  fields: {
    Instigator: handle,
    IgnoreEntities: list(handle, IGNORED_MAX),
    DmgCoolDownTimeLeft: hashed(float),
    PoolDataAsset: text(['', ...PROJECTILE_ASSET_NAMES]),
    bBornFired: bool,
    PoolCountdown: hashed(int),
  },
});

export const FProjectileVisualizing = defineFragment('FProjectileVisualizing', {
  group: 'projectile',
  fields: { CachedVelocity: vector, AngularVelocity: vector },
});

export const FProjectileMoving_Interped = defineFragment('FProjectileMoving_Interped', {
  group: 'projectile',
  fields: {
    FromPoint: hashed(vector),
    ToPoint: hashed(vector),
    Target: hashed(handle),
    TargetOffset: hashed(vector),
    BirthTime: double,
    XOffsetMult: hashed(float),
    YOffsetMult: hashed(float),
    ZOffsetMult: hashed(float),
  },
});

export const FProjectileMoving_Ballistic = defineFragment('FProjectileMoving_Ballistic', {
  group: 'projectile',
  fields: {
    FromPoint: hashed(vector),
    ToPoint: hashed(vector),
    InitialVelocity: hashed(vector),
    BirthTime: double,
  },
});

export const FProjectileMoving_Tracking = defineFragment('FProjectileMoving_Tracking', {
  group: 'projectile',
  fields: {
    FromPoint: hashed(vector),
    ToPoint: hashed(vector),
    Target: hashed(handle),
    TargetOffset: hashed(vector),
    FlightDirection: hashed(vector),
    CurrentSpeed: hashed(float),
    bHasValidTarget: hashed(bool),
  },
});

export const FProjectileMove_Ballistic = defineFragment('FProjectileMove_Ballistic', {
  template: true,
  fields: { Gravity: initially(float, 10) },
});

export const FProjectileMove_Tracking = defineFragment('FProjectileMove_Tracking', {
  template: true,
  fields: { Acceleration: initially(float, 20) },
});

export const FProjectileSpawn = defineFragment('FProjectileSpawn', {
  template: true,
  fields: { Speed: initially(float, 12) },
});

export const FProjectileEvent = defineFragment('FProjectileEvent', {
  excused: 'fixed settings, and a receiver that each peer binds for itself',
  fields: { EventReceiveSoftActor: int },
});

export const FProjectileEventRT = defineFragment('FProjectileEventRT', {
  excused: 'local event pointers, bound again after a restore',
  fields: { Receiver: int },
});
