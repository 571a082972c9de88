import {
  bool,
  defineFragment,
  double,
  enumeration,
  float,
  handle,
  hashed,
  initially,
  int,
  randomStream,
  struct,
  text,
  transform,
  vector,
} from '../../ecs/index.js';
import { FLOW_FIELDS } from '../agents/vocabulary.js';
import { awaitedBehavior, spawnOrigin } from '../hosts/fragments.js';

export const LOOT_ASSET_NAMES = ['coin', 'gem', 'chest'] as const;

export const FLootParams = defineFragment('FLootParams', {
  group: 'loot',
  fields: { LifeSpan: float, ScoreValue: int },
});

export const FLootParamsRT = defineFragment('FLootParamsRT', {
  group: 'loot',
  fields: {
    Spawner: handle,
    Collector: hashed(handle),
    State: hashed(enumeration(['spawning', 'resting', 'gathering', 'pooled'])),
    CollectDelayTimeLeft: hashed(float),
    FlowFieldSoftPtr: text(FLOW_FIELDS),
    PoolDataAsset: text(['', ...LOOT_ASSET_NAMES]),
    bBornFired: bool,
    PoolCountdown: hashed(int),
  },
});

export const FLootVisualizing = defineFragment('FLootVisualizing', {
  group: 'loot',
  fields: { CachedVelocity: vector, AngularVelocity: vector },
});

export const FLootMoving_Ballistic = defineFragment('FLootMoving_Ballistic', {
  group: 'loot',
  fields: {
    Velocity: hashed(vector),
    BirthTime: double,
    bHasSettled: hashed(bool),
  },
});

export const FLootMoving_Interped_Spawn = defineFragment('FLootMoving_Interped_Spawn', {
  group: 'loot',
  fields: {
    FromPoint: hashed(vector),
    ToPoint: hashed(vector),
    Target: hashed(handle),
    StartTime: double,
    OffsetMultipliers: hashed(vector),
    InitialDistance: hashed(float),
    LerpProgress: hashed(float),
  },
});

export const FLootMoving_Interped_Gather = defineFragment('FLootMoving_Interped_Gather', {
  group: 'loot',
  fields: {
    FromPoint: hashed(vector),
    ToPoint: hashed(vector),
    Target: hashed(handle),
    StartTime: double,
    OffsetMultipliers: hashed(vector),
    InitialDistance: hashed(float),
    LerpProgress: hashed(float),
  },
});

export const FLootConfig_Final = defineFragment('FLootConfig_Final', {
  group: 'loot',
  fields: {
    bEnable: initially(bool, true),
    LootConfigDataAsset: text(['', ...LOOT_ASSET_NAMES]),
    Multipliers: struct({ Score: initially(float, 1), LifeSpan: initially(float, 1) }),
    Transform: transform,
    InitialRelativeTransform: transform,
    SpawnOrigin: spawnOrigin,
    bAttached: bool,
    bDespawnWhenNoParent: bool,
    Delay: float,
    SpawnProbability: initially(float, 1),
    AgentBehaviorState: awaitedBehavior,
    InheritFromSpawner: bool,
    RandomStream: randomStream,
    OwnerEntity: handle,
    AttachToEntity: handle,
    SpawnTransform: hashed(transform),
    FromPoint: vector,
    FlowFieldSoftPtr: text(FLOW_FIELDS),
    bInitialized: bool,
    bSpawned: hashed(bool),
    bShouldDestroy: hashed(bool),
    SpawnedLoot: handle,
    bIsPooled: hashed(bool),
    PoolCountdown: hashed(int),
  },
  hashOrder: ['bSpawned', 'bShouldDestroy', 'bIsPooled', 'PoolCountdown', 'SpawnTransform'],
});

export const FLootGridData = defineFragment('FLootGridData', {
  excused: 'worked out anew on each tick',
  fields: { Traits: int },
});
