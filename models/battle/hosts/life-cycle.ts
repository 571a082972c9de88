import type { Transform } from '../../ecs/index.js';
import { type Agent, agents } from '../agents/kind.js';
import type { Battle } from '../core/battle.js';
import { roll } from '../maths/roll.js';
import { combine, compose, inverse, rotate } from '../maths/transforms.js';
import { link, standAlone, unlink } from './hierarchy.js';
import { type Host, type HostConfig, hostTypes, liveHosts } from './host.js';
import { agePool, release } from './pool.js';
import { poseOf, withoutResidue } from './pose.js';

function animationIndexOf({ FBehaving, FAnimating }: Agent): number {
  switch (FBehaving.ActiveBehavior) {
    case 'appear':
      return FAnimating.SelectedAppearAnimIndex;
    case 'attack':
      return FAnimating.SelectedAttackAnimIndex;
    case 'die':
      return FAnimating.SelectedDeathAnimIndex;
    case 'idle':
    case 'sleep':
      return FAnimating.SelectedIdleAnimIndex;
    default:
      return FAnimating.SelectedMoveAnimIndex;
  }
}

/** Whether the owner is doing what the host waits for. Without an owner it never will. */
function isCued({ world }: Battle, config: HostConfig): boolean {
  const { AgentBehaviorState = 'any', BindToAnimIndex = -1 } = config;
  if (AgentBehaviorState === 'any' && BindToAnimIndex < 0) return true;
  const owner = world.follow(agents, config, 'OwnerEntity');
  config.bShouldDestroy ||= !owner;
  return (
    owner !== undefined &&
    (AgentBehaviorState === 'any' || AgentBehaviorState === owner.FBehaving.ActiveBehavior) &&
    (BindToAnimIndex < 0 || BindToAnimIndex === animationIndexOf(owner))
  );
}

function failsItsRoll(config: HostConfig): boolean {
  const { SpawnProbability } = config;
  if (SpawnProbability === undefined) return false;
  return roll(config as Required<HostConfig>) >= SpawnProbability;
}

function relativeTo({ maths }: Battle, parent: Transform, child: Transform): Transform {
  const back = inverse(parent.rotation);
  return withoutResidue({
    location: rotate(maths, back, maths.sub(child.location, parent.location)),
    rotation: combine(maths, back, child.rotation),
    scale: child.scale,
  });
}

function place(battle: Battle, host: Host): void {
  const { config } = host;
  const { SpawnOrigin = 'parent', Transform } = config;
  const parent = poseOf(battle, config.AttachToEntity);
  const origin = SpawnOrigin === 'owner' ? poseOf(battle, config.OwnerEntity) : parent;
  config.SpawnTransform =
    origin && SpawnOrigin !== 'world'
      ? withoutResidue(compose(battle.maths, origin.frame, Transform))
      : Transform;
  config.bInitialized = true;
  unlink(battle, host);
  standAlone(host);
  if (!config.bAttached) return;
  if (parent) {
    config.InitialRelativeTransform = relativeTo(battle, parent.frame, config.SpawnTransform);
    link(battle, host, config.AttachToEntity);
  } else config.bShouldDestroy ||= config.bDespawnWhenNoParent;
}

/** Places the hosts that have had their cue, for as long as their delay. */
export function placeHosts(battle: Battle): void {
  for (const host of battle.cached(liveHosts)) {
    const { config } = host;
    if (!config.bEnable) config.bShouldDestroy = true;
    if (config.bInitialized || config.bShouldDestroy || !isCued(battle, config)) continue;
    if (config.Delay) config.Delay = battle.maths.countDown(config.Delay);
    else if (failsItsRoll(config)) config.bShouldDestroy = true;
    else place(battle, host);
  }
}

export function runHosts(battle: Battle): void {
  for (const { type, entity, config } of battle.cached(liveHosts)) {
    if (!config.bInitialized || config.bShouldDestroy) continue;
    if (!config.bSpawned) type.spawn?.(battle, entity);
    config.bSpawned = true;
    if (config.LifeSpan !== undefined) config.LifeSpan = battle.maths.countDown(config.LifeSpan);
    config.bShouldDestroy = !type.update(battle, entity) || config.LifeSpan === 0;
  }
}

export function retireHosts(battle: Battle): void {
  for (const type of hostTypes(battle)) agePool(battle, type);
  for (const host of liveHosts(battle)) {
    const { type, entity, config } = host;
    if (!config.bShouldDestroy) continue;
    type.end?.(battle, entity);
    unlink(battle, host);
    config.bIsPooled = true;
    // The pools are shared state, which a host that is only for show stays out of.
    if (config.bLockstepNetworked === false) battle.world.destroy(entity);
    else release(battle, type, entity);
  }
}
