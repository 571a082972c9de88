// An effect stays paired with its host: dormant while the host is pooled, and reused with it.
import type { Entity, Transform, View } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import { spawnEntity } from '../core/spawn-entity.js';
import { createHost, type HostType } from '../hosts/host.js';
import { poseOf, transformAt, withoutResidue } from '../hosts/pose.js';
import { STEP_SECONDS } from '../maths/maths.js';
import { combine, compose, inverse, rotate } from '../maths/transforms.js';
import { FORWARD, ONE, ZERO } from '../maths/vectors.js';
import type { FFxConfig_Final } from './fragments.js';
import { effects, fxHosts } from './kinds.js';

export type Effect = Entity<typeof effects>;
export type FxHost = Entity<typeof fxHosts>;
type FxConfig = View<typeof FFxConfig_Final>;

/** How much an effect grows in a tick, by its subtype. */
const GROWTH = [0.02, 0.1, 0];

function spawn(battle: Battle, { id, FFxConfig_Final: config }: FxHost): void {
  const effect =
    battle.world.follow(effects, config, 'PairedFxEntity') ?? spawnEntity(battle, effects);
  const visual = effect.FFxVisualizing;
  config.PairedFxEntity = effect.id;
  visual.UniqueID = effect.id;
  visual.ParentEntity = id;
  visual.RelativeTransform = transformAt(ZERO);
  visual.FxScale = ONE;
  visual.InstanceId = 0;
  visual.bHasEventAnchor = config.bAttached && config.SpawnOrigin === 'owner';
  ({ location: visual.EventParentLoc, rotation: visual.EventParentRot } =
    config.SpawnEventParentTransform);
  ({ location: visual.EventWorldLoc, rotation: visual.EventWorldRot } =
    config.SpawnEventWorldTransform);
}

/** Where the event happened, carried along with all that its owner has done since. */
function anchorOf(
  battle: Battle,
  { FFxVisualizing: visual }: Effect,
  ownerId: number,
): Transform | undefined {
  const owner = visual.bHasEventAnchor ? poseOf(battle, ownerId)?.frame : undefined;
  if (!owner) return undefined;
  const { maths } = battle;
  const turn = combine(maths, owner.rotation, inverse(visual.EventParentRot));
  const arm = maths.sub(visual.EventWorldLoc, visual.EventParentLoc);
  return transformAt(
    maths.add(owner.location, rotate(maths, turn, arm)),
    combine(maths, turn, visual.EventWorldRot),
  );
}

function update(battle: Battle, { FFxConfig_Final: config, FHostHierarchy }: FxHost): boolean {
  const effect = battle.world.follow(effects, config, 'PairedFxEntity');
  if (!effect) return false;
  const { maths } = battle;
  const visual = effect.FFxVisualizing;
  effect.FSubType.Index = config.SubType_Index;
  effect.FStyleType.Index = config.StyleType_Index;
  visual.bCpuInterpMode = config.InterpMode === 'cpu';

  const relative = visual.RelativeTransform;
  const travel = maths.f64.mul(config.LaunchSpeed, STEP_SECONDS);
  visual.RelativeTransform = {
    ...relative,
    location: maths.addScaled(relative.location, FORWARD, travel),
  };
  visual.FxScale = maths.addScaled(visual.FxScale, ONE, GROWTH[effect.FSubType.Index] ?? 0);

  const base =
    anchorOf(battle, effect, config.OwnerEntity) ?? FHostHierarchy.ResolvedWorldTransform;
  const placed = withoutResidue(compose(maths, base, visual.RelativeTransform));
  effect.FLocating.Location = placed.location;
  effect.FRotating.RotationQuat = placed.rotation;
  effect.FScaling.Scale = maths.f64.mul(FHostHierarchy.ResolvedWorldScale.x, visual.FxScale.x);
  return config.SoftNiagaraAsset !== '' || config.SoftCascadeAsset !== '';
}

export const fxHostType: HostType<FxHost, FxConfig> = {
  kind: fxHosts,
  freeList: 'FxHosts',
  reuseProbe: 'effect-reused',
  lastingField: 'PairedFxEntity',
  stateOf: (host) => host.FFxConfig_Final,
  spawn,
  update,
};

/** Sparks are made with the newer particle system, and smoke with the older one. */
export function playEffect(
  battle: Battle,
  asset: 'sparks' | 'smoke',
  settings: Partial<FxConfig>,
): FxHost {
  const host = createHost(battle, fxHostType, {
    [asset === 'sparks' ? 'SoftNiagaraAsset' : 'SoftCascadeAsset']: asset,
    SubType_Index: asset === 'sparks' ? 0 : 1,
    InterpMode: 'cpu',
    ...settings,
  });
  const config = host.FFxConfig_Final;
  const owner = poseOf(battle, config.OwnerEntity)?.frame;
  if (owner) {
    config.SpawnEventParentTransform = owner;
    config.SpawnEventWorldTransform = withoutResidue(
      compose(battle.maths, owner, config.Transform),
    );
  }
  return host;
}

/** An effect that goes with something for as long as that lasts, or for two seconds. */
export function trail(battle: Battle, asset: 'sparks' | 'smoke', parentId: number): void {
  playEffect(battle, asset, {
    AttachToEntity: parentId,
    SpawnOrigin: 'parent',
    bAttached: true,
    bDespawnWhenNoParent: true,
    LifeSpan: 2,
  });
}

export function hostOfEffect({ world }: Battle, { FFxVisualizing }: Effect): FxHost | undefined {
  const host = world.follow(fxHosts, FFxVisualizing, 'ParentEntity');
  return host?.FFxConfig_Final.PairedFxEntity === FFxVisualizing.UniqueID ? host : undefined;
}

export function sweepEffects(battle: Battle): void {
  for (const effect of battle.world.all(effects)) {
    if (!hostOfEffect(battle, effect)) battle.world.destroy(effect);
  }
}
