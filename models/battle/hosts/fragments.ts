import {
  bool,
  defineFragment,
  double,
  enumeration,
  excused,
  float,
  handle,
  hashed,
  initially,
  int,
  randomStream,
  text,
  transform,
  vector,
} from '../../ecs/index.js';
import { BEHAVIORS } from '../agents/vocabulary.js';
import { ONE } from '../maths/vectors.js';

export const SPAWN_ORIGINS = ['world', 'owner', 'parent'] as const;
/** What a host's `Transform` is measured from. */
export const spawnOrigin = enumeration(SPAWN_ORIGINS);
/** What a host's owner must be doing for the host to start. */
export const awaitedBehavior = enumeration(['any', ...BEHAVIORS]);

export const FHostHierarchy = defineFragment('FHostHierarchy', {
  group: 'fx',
  fields: {
    AttachmentEntity: hashed(handle),
    ParentHost: hashed(handle),
    FirstChildHost: hashed(handle),
    NextSiblingHost: handle,
    PrevSiblingHost: handle,
    AttachmentSource: hashed(enumeration(['none', 'entity', 'host'])),
    ResolvedWorldTransform: transform,
    ResolvedLinearVelocity: vector,
    ResolvedAngularVelocity: vector,
    ResolvedInterpParams: vector,
    ResolvedWorldScale: initially(vector, ONE),
    bResolvedThisTick: excused(bool, 'worked out anew on each tick'),
  },
});

export const FActorSpawnConfig_Final = defineFragment('FActorSpawnConfig_Final', {
  group: 'independentHost',
  fields: {
    bEnable: initially(bool, true),
    SoftActorClass: text(['', 'banner', 'decal']),
    ActorClass: text(['', 'banner', 'decal']),
    Transform: transform,
    bAttached: bool,
    SpawnOrigin: spawnOrigin,
    Delay: float,
    LifeSpan: initially(float, 1),
    BindToAnimIndex: initially(int, -1),
    bDespawnWhenNoParent: bool,
    SpawnProbability: initially(float, 1),
    AgentBehaviorState: awaitedBehavior,
    bLockstepNetworked: initially(bool, true),
    RandomStream: randomStream,
    OwnerEntity: handle,
    HostEntity: handle,
    AttachToEntity: handle,
    SpawnTransform: hashed(transform),
    InitialRelativeTransform: transform,
    bInitialized: bool,
    bSpawned: hashed(bool),
    bShouldDestroy: hashed(bool),
    bIsPooled: hashed(bool),
    PoolCountdown: hashed(int),
  },
  hashOrder: ['bSpawned', 'bShouldDestroy', 'bIsPooled', 'PoolCountdown', 'SpawnTransform'],
});

export const FSoundConfig_Final = defineFragment('FSoundConfig_Final', {
  group: 'independentHost',
  fields: {
    bEnable: initially(bool, true),
    SoftSound: text(['', 'clash', 'horn']),
    Sound: text(['', 'clash', 'horn']),
    Transform: transform,
    bAttached: bool,
    SpawnOrigin: spawnOrigin,
    Delay: float,
    Volume: initially(float, 1),
    LifeSpan: initially(float, 1),
    RadiusThreshold: float,
    BindToAnimIndex: initially(int, -1),
    bDespawnWhenNoParent: bool,
    SpawnProbability: initially(float, 1),
    AgentBehaviorState: awaitedBehavior,
    Concurrency: int,
    bLockstepNetworked: initially(bool, true),
    ConcurrencyStartTime: double,
    RandomStream: randomStream,
    OwnerEntity: handle,
    AttachToEntity: handle,
    SpawnTransform: hashed(transform),
    InitialRelativeTransform: transform,
    bInitialized: bool,
    bSpawned: hashed(bool),
    bShouldDestroy: hashed(bool),
    bIsPooled: hashed(bool),
    PoolCountdown: hashed(int),
  },
  hashOrder: ['bSpawned', 'bShouldDestroy', 'bIsPooled', 'PoolCountdown', 'SpawnTransform'],
});

export const FAgentHostConfig_Final = defineFragment('FAgentHostConfig_Final', {
  group: 'independentHost',
  fields: {
    bEnable: initially(bool, true),
    Transform: transform,
    bAttached: bool,
    bDespawnWhenNoParent: bool,
    OwnerEntity: handle,
    HostEntity: handle,
    AttachToEntity: handle,
    AgentToAttach: handle,
    SpawnTransform: hashed(transform),
    InitialRelativeTransform: transform,
    bInitialized: bool,
    bSpawned: hashed(bool),
    bShouldDestroy: hashed(bool),
    bIsPooled: hashed(bool),
    PoolCountdown: hashed(int),
  },
  hashOrder: ['bSpawned', 'bShouldDestroy', 'bIsPooled', 'PoolCountdown', 'SpawnTransform'],
});
