import type { Agent } from '../agents/kind.js';
import { agentsNear, chestOf, matches, radiusOf, traitsOf } from '../agents/queries.js';
import type { Battle } from '../core/battle.js';
import { groundHeight, isBlocked } from '../core/surroundings.js';
import { agePool, release } from '../hosts/pool.js';
import { flat } from '../maths/vectors.js';
import { nearestOnSegment } from '../obstacles/segment.js';
import { fly } from './flight.js';
import { IGNORED_MAX } from './fragments.js';
import { projectiles } from './kinds.js';
import { detonate, pulseBeam } from './payloads.js';
import { isFlying, type Projectile, projectilePool } from './projectile.js';

const RADIUS_METRES = 0.4;
/** Further than the widest body and the longest step together. */
const SEARCH_METRES = 3;
const COOLDOWN_SECONDS = { contact: 0.1, beam: 0.3 };

/** The body that this tick's step passes through: one with priority if any, and then the oldest. */
function bodyInTheWay(battle: Battle, projectile: Projectile): Agent | undefined {
  const { maths } = battle;
  const { PreLocation, Location } = projectile.FLocating;
  const { Query } = projectile.FProjectileParams;
  const touched = agentsNear(battle, Location, SEARCH_METRES).filter((agent) => {
    if (!matches(agent, Query) || projectile.FProjectileParamsRT.IgnoreEntities.includes(agent.id))
      return false;
    const chest = chestOf(battle, agent);
    const reach = maths.f64.mulAdd(
      RADIUS_METRES,
      projectile.FScaling.Scale,
      radiusOf(battle, agent),
    );
    return maths.distance(nearestOnSegment(maths, PreLocation, Location, chest), chest) <= reach;
  });
  return touched.find((agent) => traitsOf(agent) & Query.Priority) ?? touched[0];
}

function touchBodies(battle: Battle, projectile: Projectile): void {
  const state = projectile.FProjectileParamsRT;
  state.DmgCoolDownTimeLeft = battle.maths.countDown(state.DmgCoolDownTimeLeft);
  if (state.DmgCoolDownTimeLeft > 0) return;
  if (projectile.FDamage_Beam) {
    pulseBeam(battle, projectile);
    state.DmgCoolDownTimeLeft = COOLDOWN_SECONDS.beam;
  }
  const body = bodyInTheWay(battle, projectile);
  if (!body) return;
  projectile.FProjectileParams.Health--;
  state.IgnoreEntities = [...state.IgnoreEntities, body.id].slice(-IGNORED_MAX);
  state.DmgCoolDownTimeLeft ||= COOLDOWN_SECONDS.contact;
  detonate(battle, projectile, body);
}

/** Whether an obstacle has stopped it. If so, it is put back in front. */
function hitsObstacle(battle: Battle, { FLocating, FProjectileParams }: Projectile): boolean {
  const { PreLocation, Location } = FLocating;
  if (!battle.rule(isBlocked)(battle, PreLocation, Location, FProjectileParams.Query.Obstacle))
    return false;
  FLocating.Location = PreLocation;
  battle.reached('projectile-blocked');
  return true;
}

function hitsGround(battle: Battle, { FLocating }: Projectile): boolean {
  const { Location } = FLocating;
  const ground = battle.rule(groundHeight)(battle, Location.x, Location.y);
  if (Location.z >= ground) return false;
  FLocating.Location = flat(Location, ground);
  return true;
}

export function runProjectiles(battle: Battle): void {
  for (const projectile of battle.world.all(projectiles)) {
    if (!isFlying(projectile)) continue;
    const params = projectile.FProjectileParams;
    const hasArrived = fly(battle, projectile);
    const hasCrashed = hitsObstacle(battle, projectile) || hitsGround(battle, projectile);
    params.LifeSpan = battle.maths.countDown(params.LifeSpan);
    if (!hasCrashed) touchBodies(battle, projectile);
    if (params.Health > 0 && (hasArrived || hasCrashed || params.LifeSpan === 0)) {
      params.Health = 0;
      detonate(battle, projectile, undefined);
    }
    if (params.Health <= 0) release(battle, projectilePool, projectile);
  }
}

export function ageProjectilePool(battle: Battle): void {
  agePool(battle, projectilePool);
}
