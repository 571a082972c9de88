import type { Vector } from '../../ecs/index.js';
import { dealDamage } from '../agents/damage.js';
import type { Agent } from '../agents/kind.js';
import { agentsNear, chestOf, matches } from '../agents/queries.js';
import { rollDamage } from '../agents/roll-damage.js';
import type { Battle } from '../core/battle.js';
import { digCrater, groundHeight, isBlocked } from '../core/surroundings.js';
import { applyDebuffs } from '../debuffs/apply-debuffs.js';
import { rotate } from '../maths/transforms.js';
import { directionOf } from '../maths/trigonometry.js';
import { clamp, deadZone, flat } from '../maths/vectors.js';
import { nearestOnSegment } from '../obstacles/segment.js';
import { damageOf, debuffOf, type Projectile } from './projectile.js';

/** A rule: the strength that is left, given the share of the reach that is. */
export function falloff({ maths: { f64 } }: Battle, nearness: number): number {
  return f64.mul(nearness, f64.sqrt(nearness));
}

function strengthAt(battle: Battle, distance: number, reach: number): number {
  const { f64 } = battle.maths;
  if (deadZone(reach) === 0) return 1;
  return battle.rule(falloff)(battle, clamp(f64.sub(1, f64.div(distance, reach)), 0, 1));
}

function strengthFor(fragment: object, strength: number): number {
  return 'bUseFalloff' in fragment && fragment.bUseFalloff ? strength : 1;
}

function wound(
  battle: Battle,
  projectile: Projectile,
  victim: Agent,
  direction: Vector,
  strength = 1,
): void {
  const [damage, debuff] = [damageOf(projectile), debuffOf(projectile)];
  if (!damage || !matches(victim, damage.Query)) return;
  const { f32, f64 } = battle.maths;
  const rolled = rollDamage(battle, projectile.FDeterminism, victim, damage);
  const amount = f32.round(f64.mul(rolled, strengthFor(damage, strength)));
  const hit = {
    amount,
    type: damage.DmgType,
    instigator: projectile.FProjectileParamsRT.Instigator,
    direction,
  };
  dealDamage(battle, victim, hit);
  if (debuff?.bEnable) applyDebuffs(battle, victim, debuff, hit, strengthFor(debuff, strength));
  if (projectile.FDamage_Point) battle.reached('point-damage');
  else battle.reached(projectile.FDamage_Radial ? 'radial-damage' : 'beam-damage');
}

function isSheltered(
  battle: Battle,
  victim: Agent,
  from: Vector,
  damage: { bCheckObstacle: boolean; Query: { Obstacle: number } },
): boolean {
  return (
    damage.bCheckObstacle &&
    battle.rule(isBlocked)(battle, from, chestOf(battle, victim), damage.Query.Obstacle)
  );
}

function explode(battle: Battle, projectile: Projectile): void {
  const blast = projectile.FDamage_Radial;
  if (!blast) return;
  const { maths } = battle;
  const center = projectile.FLocating.Location;
  const radius = maths.f64.mul(blast.DmgRadius, projectile.FScaling.Scale);
  for (const victim of agentsNear(battle, center, radius)) {
    const chest = chestOf(battle, victim);
    const distance = maths.distance(center, chest);
    if (distance > radius || isSheltered(battle, victim, center, blast)) continue;
    wound(
      battle,
      projectile,
      victim,
      maths.bearing(center, chest),
      strengthAt(battle, distance, radius),
    );
  }
  const ground = battle.rule(groundHeight)(battle, center.x, center.y);
  const craterRadius = maths.f64.mul(radius, 0.5);
  if (maths.f64.sub(center.z, ground) <= craterRadius) {
    battle.rule(digCrater)(battle, flat(center, ground), craterRadius);
  }
}

/** A projectile meets a body, or else the ground, an obstacle or the end of its course. */
export function detonate(battle: Battle, projectile: Projectile, body: Agent | undefined): void {
  if (body && projectile.FDamage_Point) {
    wound(battle, projectile, body, battle.maths.normalize(flat(projectile.FRotating.Direction)));
  }
  explode(battle, projectile);
}

/** A beam is level. Its falloff runs along its length. */
export function pulseBeam(battle: Battle, projectile: Projectile): void {
  const beam = projectile.FDamage_Beam;
  if (!beam) return;
  const { maths } = battle;
  const rotation = projectile.FRotating.RotationQuat;
  const aimed = directionOf(maths, beam.BeamRelativeRotation.z);
  const direction = beam.bRotationFollowProjectile ? rotate(maths, rotation, aimed) : aimed;
  const start = maths.add(
    projectile.FLocating.Location,
    rotate(maths, rotation, beam.BeamRelativeLocation),
  );
  const end = maths.addScaled(start, direction, beam.BeamLength);
  const radius = maths.f64.mul(beam.DmgRadius, projectile.FScaling.Scale);
  const reach = maths.f64.mulAdd(beam.BeamLength, 0.5, radius);
  for (const victim of agentsNear(battle, maths.lerp(start, end, 0.5), reach)) {
    const chest = chestOf(battle, victim);
    const nearest = nearestOnSegment(maths, start, end, chest);
    if (maths.distance(nearest, chest) > radius || isSheltered(battle, victim, start, beam))
      continue;
    wound(
      battle,
      projectile,
      victim,
      direction,
      strengthAt(battle, maths.distance(start, nearest), beam.BeamLength),
    );
  }
}
