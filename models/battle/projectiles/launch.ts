import type { View } from '../../ecs/index.js';
import { agents } from '../agents/kind.js';
import { teamTrait } from '../agents/queries.js';
import type { Battle } from '../core/battle.js';
import { trail } from '../fx/effects.js';
import type { HostType } from '../hosts/host.js';
import { release } from '../hosts/pool.js';
import { aim, muzzleOf, type ProjectileHost } from './aim.js';
import { type FProjectileConfig_Final, PROJECTILE_ASSET_NAMES } from './fragments.js';
import { projectileHosts, projectiles } from './kinds.js';
import {
  damageOf,
  isFlying,
  isLoaded,
  loadProjectile,
  type Projectile,
  projectilePool,
} from './projectile.js';

type ProjectileConfig = View<typeof FProjectileConfig_Final>;

/** It spares its instigator's team, and takes on its size. */
function inherit({ world, maths }: Battle, projectile: Projectile): void {
  const instigator = world.follow(agents, projectile.FProjectileParamsRT, 'Instigator');
  if (!instigator) return;
  const team = teamTrait(instigator.FTeam.index);
  for (const holder of [projectile.FProjectileParams, damageOf(projectile)]) {
    if (holder) holder.Query = { ...holder.Query, None: holder.Query.None | team };
  }
  const { FScaling } = projectile;
  FScaling.Scale = maths.f32.mul(FScaling.Scale, instigator.FScaling.Scale);
}

/** Only the saved path decides: the pointer to the loaded asset is gone after a restore. */
function resolveAsset(config: ProjectileConfig) {
  const path = config.ProjectileConfigDataAsset;
  if (path === '') return undefined;
  config.ProjectileConfigDataAssetPtr = PROJECTILE_ASSET_NAMES.indexOf(path) + 1;
  return path;
}

function loadedIn({ world }: Battle, config: ProjectileConfig): Projectile | undefined {
  const projectile = world.follow(projectiles, config, 'SpawnedProjectile');
  return projectile && isLoaded(projectile) ? projectile : undefined;
}

function unload(battle: Battle, { FProjectileConfig_Final: config }: ProjectileHost): void {
  const loaded = loadedIn(battle, config);
  if (loaded) release(battle, projectilePool, loaded);
}

/** Fires what the host was loaded with, or else a plain one of its asset. */
function launch(battle: Battle, host: ProjectileHost): void {
  const { f32 } = battle.maths;
  const config = host.FProjectileConfig_Final;
  const asset = resolveAsset(config);
  if (loadedIn(battle, config)?.FProjectileParamsRT.PoolDataAsset !== asset) unload(battle, host);
  if (!asset) return;
  const projectile = loadedIn(battle, config) ?? loadProjectile(battle, asset);
  const state = projectile.FProjectileParamsRT;
  config.SpawnedProjectile = projectile.id;
  state.bBornFired = true;
  state.Instigator = config.OwnerEntity;
  if (config.OwnerEntity !== 0) state.IgnoreEntities = [config.OwnerEntity];
  projectile.FScaling.Scale = f32.mul(
    config.Multipliers.Scale,
    f32.round(host.FHostHierarchy.ResolvedWorldScale.x),
  );
  const damage = damageOf(projectile);
  if (damage) damage.Damage = f32.mul(damage.Damage, config.Multipliers.Damage);
  if (config.InheritFromInstigator) inherit(battle, projectile);
  aim(battle, projectile, host);
  if (asset === 'shell') trail(battle, 'smoke', projectile.id);
}

/** A host lasts as long as its projectile, and carries one that has no movement of its own. */
function carry(battle: Battle, host: ProjectileHost): boolean {
  const projectile = battle.world.follow(
    projectiles,
    host.FProjectileConfig_Final,
    'SpawnedProjectile',
  );
  if (!projectile || !isFlying(projectile)) return false;
  const moves =
    projectile.FProjectileMoving_Interped ??
    projectile.FProjectileMoving_Ballistic ??
    projectile.FProjectileMoving_Tracking;
  if (!moves) {
    projectile.FLocating.Location = muzzleOf(battle, host);
    projectile.FProjectileVisualizing.CachedVelocity = host.FHostHierarchy.ResolvedLinearVelocity;
  }
  return true;
}

export const projectileHostType: HostType<ProjectileHost, ProjectileConfig> = {
  kind: projectileHosts,
  freeList: 'ProjectileHosts',
  reuseProbe: 'host-reused',
  stateOf: (host) => host.FProjectileConfig_Final,
  spawn: launch,
  update: carry,
  end: unload,
};
