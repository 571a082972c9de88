import type { Entity, Vector, View } from '../../ecs/index.js';
import { agents } from '../agents/kind.js';
import { chestOf } from '../agents/queries.js';
import type { Battle } from '../core/battle.js';
import { transformAt } from '../hosts/pose.js';
import { roll } from '../maths/roll.js';
import { compose, rotate } from '../maths/transforms.js';
import { FORWARD, isNearZero, UP } from '../maths/vectors.js';
import { flightSeconds, pointAlong } from './flight.js';
import type { FProjectileMoving_Ballistic } from './fragments.js';
import type { projectileHosts } from './kinds.js';
import type { Projectile } from './projectile.js';

export type ProjectileHost = Entity<typeof projectileHosts>;

export function muzzleOf({ maths }: Battle, host: ProjectileHost): Vector {
  const muzzle = transformAt(host.FProjectileConfig_Final.FromPoint);
  return compose(maths, host.FHostHierarchy.ResolvedWorldTransform, muzzle).location;
}

/** The arc that comes down where the goal will be by then. */
function lob(
  battle: Battle,
  projectile: Projectile,
  goal: Vector,
  goalVelocity: Vector,
): View<typeof FProjectileMoving_Ballistic> {
  const { maths } = battle;
  const { f64 } = maths;
  const FromPoint = projectile.FLocating.Location;
  const seconds = flightSeconds(battle, projectile, FromPoint, goal);
  const ToPoint = maths.addScaled(goal, goalVelocity, seconds);
  const straight = maths.scale(maths.sub(ToPoint, FromPoint), f64.div(1, seconds));
  const lift = f64.mul(f64.mul(projectile.FProjectileMove_Ballistic.Gravity, 0.5), seconds);
  const InitialVelocity = maths.addScaled(straight, UP, lift);
  return { FromPoint, ToPoint, InitialVelocity, BirthTime: battle.time };
}

/** Sets a projectile's course. The host's `ToPoint` is measured from the target, if there is one. */
export function aim(battle: Battle, projectile: Projectile, host: ProjectileHost): void {
  const { maths } = battle;
  const config = host.FProjectileConfig_Final;
  const target = battle.world.follow(agents, config, 'TargetEntity');
  const FromPoint = muzzleOf(battle, host);
  const ToPoint = target ? maths.add(chestOf(battle, target), config.ToPoint) : config.ToPoint;
  const course = { FromPoint, ToPoint, Target: config.TargetEntity, TargetOffset: config.ToPoint };
  const facing = rotate(maths, host.FHostHierarchy.ResolvedWorldTransform.rotation, FORWARD);
  const toTarget = maths.bearing(FromPoint, ToPoint);
  projectile.FLocating.Location = FromPoint;
  pointAlong(battle, projectile, isNearZero(toTarget) ? facing : toTarget);

  if (projectile.FProjectileMoving_Interped) {
    Object.assign(projectile.FProjectileMoving_Interped, course, {
      BirthTime: battle.time,
      XOffsetMult: maths.f32.sub(roll(projectile.FDeterminism), 0.5),
      YOffsetMult: maths.f32.sub(roll(projectile.FDeterminism), 0.5),
      ZOffsetMult: roll(projectile.FDeterminism),
    });
    battle.reached('interpolated-projectile');
  } else if (projectile.FProjectileMoving_Ballistic) {
    const arc = lob(battle, projectile, ToPoint, config.TargetVelocity);
    Object.assign(projectile.FProjectileMoving_Ballistic, arc);
    battle.reached('ballistic-projectile');
  } else if (projectile.FProjectileMoving_Tracking) {
    Object.assign(projectile.FProjectileMoving_Tracking, course, {
      FlightDirection: facing,
      bHasValidTarget: target !== undefined,
    });
    battle.reached('tracking-projectile');
  } else battle.reached('static-projectile');
}
