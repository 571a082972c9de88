import type { Entity, Vector, View } from '../../ecs/index.js';
import { agents } from '../agents/kind.js';
import { chestOf, teamTrait } from '../agents/queries.js';
import type { Battle } from '../core/battle.js';
import { trail } from '../fx/effects.js';
import type { HostType } from '../hosts/host.js';
import { release } from '../hosts/pool.js';
import { transformAt } from '../hosts/pose.js';
import { roll } from '../maths/roll.js';
import { compose, rotate } from '../maths/transforms.js';
import { FORWARD, isNearZero, UP } from '../maths/vectors.js';
import { flightSeconds, pointAlong } from './flight.js';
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

type ProjectileHost = Entity<typeof projectileHosts>;
type ProjectileConfig = View<typeof FProjectileConfig_Final>;

function muzzleOf({ maths }: Battle, host: ProjectileHost): Vector {
  const muzzle = transformAt(host.FProjectileConfig_Final.FromPoint);
  return compose(maths, host.FHostHierarchy.ResolvedWorldTransform, muzzle).location;
}

/** It spares its instigator's team, and takes on its size. */
function inherit(battle: Battle, projectile: Projectile): void {
  const instigator = battle.world.find(agents, projectile.FProjectileParamsRT.Instigator);
  if (!instigator) return;
  for (const holder of [projectile.FProjectileParams, damageOf(projectile)]) {
    if (holder)
      holder.Query = {
        ...holder.Query,
        None: holder.Query.None | teamTrait(instigator.FTeam.index),
      };
  }
  projectile.FScaling.Scale = battle.maths.f32.mul(
    projectile.FScaling.Scale,
    instigator.FScaling.Scale,
  );
}

/** `ToPoint` is measured from the target, if there is one. */
function aim(battle: Battle, projectile: Projectile, host: ProjectileHost): void {
  const { maths } = battle;
  const config = host.FProjectileConfig_Final;
  const target = battle.world.find(agents, config.TargetEntity);
  const FromPoint = muzzleOf(battle, host);
  const ToPoint = target ? maths.add(chestOf(battle, target), config.ToPoint) : config.ToPoint;
  const course = { FromPoint, ToPoint, Target: config.TargetEntity, TargetOffset: config.ToPoint };
  const facing = rotate(maths, host.FHostHierarchy.ResolvedWorldTransform.rotation, FORWARD);
  const toTarget = maths.bearing(FromPoint, ToPoint);
  projectile.FLocating.Location = FromPoint;
  pointAlong(battle, projectile, isNearZero(toTarget) ? facing : toTarget);

  const {
    FProjectileMoving_Interped: interped,
    FProjectileMoving_Ballistic: ballistic,
    FProjectileMoving_Tracking: tracking,
  } = projectile;
  if (interped) {
    const swerve = () => maths.f32.sub(roll(projectile.FDeterminism), 0.5);
    Object.assign(interped, course, {
      BirthTime: battle.time,
      XOffsetMult: swerve(),
      YOffsetMult: swerve(),
      ZOffsetMult: roll(projectile.FDeterminism),
    });
    battle.reached('interpolated-projectile');
  } else if (ballistic) {
    const seconds = flightSeconds(battle, projectile, FromPoint, ToPoint);
    const ahead = maths.addScaled(ToPoint, config.TargetVelocity, seconds);
    const straight = maths.scale(maths.sub(ahead, FromPoint), maths.f64.div(1, seconds));
    const lift = maths.f64.mul(
      maths.f64.mul(projectile.FProjectileMove_Ballistic.Gravity, 0.5),
      seconds,
    );
    Object.assign(ballistic, {
      FromPoint,
      ToPoint: ahead,
      InitialVelocity: maths.addScaled(straight, UP, lift),
      BirthTime: battle.time,
    });
    battle.reached('ballistic-projectile');
  } else if (tracking) {
    Object.assign(tracking, course, {
      FlightDirection: facing,
      bHasValidTarget: target !== undefined,
    });
    battle.reached('tracking-projectile');
  } else battle.reached('static-projectile');
}

/** The cache is only ever worked out from the saved path, so a restored peer gets the same. */
function resolveAsset(config: ProjectileConfig) {
  const path = config.ProjectileConfigDataAsset;
  if (PROJECTILE_ASSET_NAMES[config.ProjectileConfigDataAssetPtr - 1] !== path) {
    config.ProjectileConfigDataAssetPtr =
      path === '' ? 0 : PROJECTILE_ASSET_NAMES.indexOf(path) + 1;
  }
  return path === '' ? undefined : PROJECTILE_ASSET_NAMES[config.ProjectileConfigDataAssetPtr - 1];
}

function loadedIn({ world }: Battle, config: ProjectileConfig): Projectile | undefined {
  const projectile = world.find(projectiles, config.SpawnedProjectile);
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
  const projectile = battle.world.find(projectiles, host.FProjectileConfig_Final.SpawnedProjectile);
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
