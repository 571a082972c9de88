// A projectile is loaded, then fired by its host, and pooled once it is spent.
import type { Entity } from '../../ecs/index.js';
import { EVERYONE } from '../agents/queries.js';
import type { Battle } from '../core/battle.js';
import { ALL_OBSTACLES } from '../core/surroundings.js';
import { configure } from '../hosts/configure.js';
import { acquire, type Pool } from '../hosts/pool.js';
import { type Payload, PROJECTILE_ASSETS, type ProjectileAssetName } from './assets.js';
import { projectiles } from './kinds.js';

export type Projectile = Entity<typeof projectiles>;

export const projectilePool: Pool<Projectile> = {
  kind: projectiles,
  freeList: 'Projectiles',
  reuseProbe: 'projectile-reused',
  stateOf: (projectile) => projectile.FProjectileParamsRT,
};

const ANYONE_IN_SIGHT = { ...EVERYONE, Obstacle: ALL_OBSTACLES };

export function damageOf(projectile: Projectile) {
  return projectile.FDamage_Point ?? projectile.FDamage_Radial ?? projectile.FDamage_Beam;
}

export function debuffOf(projectile: Projectile) {
  return projectile.FDebuff_Point ?? projectile.FDebuff_Radial ?? projectile.FDebuff_Beam;
}

export function isLoaded({ FProjectileParamsRT: state }: Projectile): boolean {
  return !state.bBornFired && state.PoolCountdown <= 0;
}

export function isFlying({ FProjectileParamsRT: state }: Projectile): boolean {
  return state.bBornFired && state.PoolCountdown <= 0;
}

export function loadProjectile(
  battle: Battle,
  name: ProjectileAssetName,
  changes?: Payload,
): Projectile {
  const { variants, LifeSpan, Health, payload } = PROJECTILE_ASSETS[name];
  const projectile = acquire(
    battle,
    projectilePool,
    variants,
    (slot) => slot.FProjectileParamsRT.PoolDataAsset === name,
  );
  projectile.FProjectileParamsRT.PoolDataAsset = name;
  configure(projectile.FProjectileParams, { LifeSpan, Health, Query: ANYONE_IN_SIGHT });
  for (const fragment of [damageOf(projectile), debuffOf(projectile)]) {
    if (fragment) configure(fragment, { ...payload, ...changes, Query: ANYONE_IN_SIGHT });
  }
  return projectile;
}
