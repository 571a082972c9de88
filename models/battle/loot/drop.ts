import * as fc from 'fast-check';
import type { Entity, View } from '../../ecs/index.js';
import { onAgentEvent } from '../agents/events.js';
import { agents } from '../agents/kind.js';
import { FLOW_FIELDS } from '../agents/vocabulary.js';
import { coordinate, withOverrides } from '../core/arguments.js';
import type { Battle } from '../core/battle.js';
import { command } from '../core/feature.js';
import { after } from '../core/rule.js';
import { createHost, type HostType } from '../hosts/host.js';
import { hostOverrides, hostSettings, offset } from '../hosts/host-arguments.js';
import { acquire } from '../hosts/pool.js';
import { poseOf } from '../hosts/pose.js';
import { rotate } from '../maths/transforms.js';
import { UP, ZERO } from '../maths/vectors.js';
import { type FLootConfig_Final, LOOT_ASSET_NAMES } from './fragments.js';
import { scatter, startGlide } from './glide.js';
import { loot, lootHosts } from './kinds.js';
import { isInPlay, LOOT_ASSETS, lootPool } from './piece.js';

type LootHost = Entity<typeof lootHosts>;

const COLLECT_DELAY_SECONDS = 1;
const TOSS_SPEED = 2;

function spawn(battle: Battle, { FLootConfig_Final: config, FHostHierarchy }: LootHost): void {
  const name = config.LootConfigDataAsset;
  if (name === '') return;
  const { maths } = battle;
  const asset = LOOT_ASSETS[name];
  const piece = acquire(
    battle,
    lootPool,
    [asset.movement],
    (slot) => slot.FLootParamsRT.PoolDataAsset === name,
  );
  const { FLootParams: params, FLootParamsRT: state } = piece;
  const { location, rotation } = FHostHierarchy.ResolvedWorldTransform;
  config.SpawnedLoot = piece.id;
  params.ScoreValue = Math.round(maths.f32.mul(asset.ScoreValue, config.Multipliers.Score));
  params.LifeSpan = maths.f32.mul(asset.LifeSpan, config.Multipliers.LifeSpan);
  state.PoolDataAsset = name;
  state.Spawner = config.OwnerEntity;
  state.FlowFieldSoftPtr = config.FlowFieldSoftPtr;
  state.CollectDelayTimeLeft = COLLECT_DELAY_SECONDS;
  piece.FLocating.Location = maths.add(location, rotate(maths, rotation, config.FromPoint));
  piece.FScaling.Scale = FHostHierarchy.ResolvedWorldScale.x;

  const { FLootMoving_Ballistic: toss, FLootMoving_Interped_Spawn: glide } = piece;
  if (toss) {
    const inherited = config.InheritFromSpawner
      ? poseOf(battle, config.OwnerEntity)?.velocity
      : ZERO;
    toss.Velocity = maths.addScaled(inherited ?? ZERO, scatter(battle, piece), TOSS_SPEED);
    toss.BirthTime = battle.time;
    battle.reached('ballistic-loot');
  } else if (glide) {
    const bearer = battle.world.follow(agents, config, 'AttachToEntity');
    startGlide(battle, piece, glide, location, bearer?.id ?? 0);
    battle.reached('interpolated-loot');
  }
}

/** A host lasts as long as its loot. One that is attached drags the loot along once it has landed. */
function update(
  { world }: Battle,
  { FLootConfig_Final: config, FHostHierarchy }: LootHost,
): boolean {
  const piece = world.follow(loot, config, 'SpawnedLoot');
  if (!piece || !isInPlay(piece)) return false;
  if (FHostHierarchy.AttachmentSource !== 'none' && piece.FLootParamsRT.State === 'resting') {
    piece.FLocating.Location = FHostHierarchy.ResolvedWorldTransform.location;
  }
  return true;
}

export const lootHostType: HostType<LootHost, View<typeof FLootConfig_Final>> = {
  kind: lootHosts,
  freeList: 'LootHosts',
  reuseProbe: 'host-reused',
  stateOf: (host) => host.FLootConfig_Final,
  spawn,
  update,
};

export const drop = command(
  withOverrides(
    { asset: fc.constantFrom(...LOOT_ASSET_NAMES), x: coordinate, y: coordinate },
    {
      ...hostOverrides,
      FromPoint: offset,
      Multipliers: fc.record(
        { Score: fc.constantFrom(1, 3), LifeSpan: fc.constantFrom(1, 0.25, 2) },
        { noNullPrototype: true },
      ),
      InheritFromSpawner: fc.constant(true),
      FlowFieldSoftPtr: fc.constantFrom(...FLOW_FIELDS),
    },
  ),
  (battle, args) => {
    const { asset, FromPoint = UP, Multipliers, InheritFromSpawner, FlowFieldSoftPtr } = args;
    createHost(battle, lootHostType, {
      ...hostSettings(battle, args),
      LootConfigDataAsset: asset,
      FromPoint,
      Multipliers,
      InheritFromSpawner,
      FlowFieldSoftPtr,
    });
  },
);

/** The place is taken now, since the body may be gone by the time that the host starts. */
export const coinOnDeath = after(onAgentEvent, (battle, agent, event, _killer) => {
  if (event !== 'death') return;
  createHost(battle, lootHostType, {
    LootConfigDataAsset: 'coin',
    OwnerEntity: agent.id,
    Transform: poseOf(battle, agent.id)?.frame,
    FromPoint: UP,
    InheritFromSpawner: true,
  });
});
