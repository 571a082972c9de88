import type { Vector, View } from '../../ecs/index.js';
import { agents } from '../agents/kind.js';
import { chestOf, isActive } from '../agents/queries.js';
import type { Battle } from '../core/battle.js';
import { STEP_SECONDS } from '../maths/maths.js';
import { yawQuaternion } from '../maths/transforms.js';
import { wrapAngle, yawOf } from '../maths/trigonometry.js';
import { deadZone, flat, isNearZero, UP, ZERO } from '../maths/vectors.js';
import type {
  FProjectileMoving_Ballistic,
  FProjectileMoving_Interped,
  FProjectileMoving_Tracking,
} from './fragments.js';
import type { Projectile } from './projectile.js';

const FLIGHT_SECONDS_MIN = 0.25;
const TRACKING_RANGE_METRES = 20;
/** How hard a tracking projectile pulls toward its target in a tick, against 1 for going on. */
const AGILITY = 0.6;

interface Step {
  readonly location: Vector;
  /** Whether this is the end of its course. */
  readonly hasArrived: boolean;
}

export function flightSeconds(
  { maths }: Battle,
  projectile: Projectile,
  from: Vector,
  to: Vector,
): number {
  const seconds = maths.f64.div(maths.distance(from, to), projectile.FProjectileSpawn.Speed);
  return Math.max(seconds, FLIGHT_SECONDS_MIN);
}

export function pointAlong({ maths }: Battle, { FRotating }: Projectile, direction: Vector): void {
  const yaw = yawOf(maths, direction);
  FRotating.Direction = maths.normalize(direction);
  FRotating.Rotation = { ...ZERO, z: yaw };
  FRotating.RotationQuat = yawQuaternion(maths, yaw);
}

/** At the end of this tick. */
function ageOf(battle: Battle, birthTime: number): number {
  const { f64 } = battle.maths;
  return f64.add(f64.sub(battle.time, birthTime), STEP_SECONDS);
}

/** Moves the goal along with the target, and says whether there still is one. */
function followTarget(
  battle: Battle,
  course: { Target: number; TargetOffset: Vector; ToPoint: Vector },
): boolean {
  const target = battle.world.follow(agents, course, 'Target');
  if (!target || !isActive(target)) return false;
  course.ToPoint = battle.maths.add(chestOf(battle, target), course.TargetOffset);
  return true;
}

function interpolate(
  battle: Battle,
  projectile: Projectile,
  course: View<typeof FProjectileMoving_Interped>,
): Step {
  const { maths } = battle;
  const { f64 } = maths;
  followTarget(battle, course);
  const { FromPoint, ToPoint } = course;
  const seconds = flightSeconds(battle, projectile, FromPoint, ToPoint);
  const share = Math.min(f64.div(ageOf(battle, course.BirthTime), seconds), 1);
  const swerve = { x: course.XOffsetMult, y: course.YOffsetMult, z: course.ZOffsetMult };
  const bulge = f64.mul(f64.mul(share, 2), f64.sub(1, share));
  return {
    location: maths.addScaled(maths.lerp(FromPoint, ToPoint, share), swerve, bulge),
    hasArrived: share === 1,
  };
}

function fall(
  battle: Battle,
  projectile: Projectile,
  course: View<typeof FProjectileMoving_Ballistic>,
): Step {
  const { maths } = battle;
  const { f64 } = maths;
  const age = ageOf(battle, course.BirthTime);
  const drop = f64.mul(
    f64.mul(projectile.FProjectileMove_Ballistic.Gravity, 0.5),
    f64.mul(age, age),
  );
  const location = maths.addScaled(
    maths.addScaled(course.FromPoint, course.InitialVelocity, age),
    UP,
    -drop,
  );
  const isPast =
    deadZone(maths.dot(maths.sub(location, course.ToPoint), flat(course.InitialVelocity))) > 0;
  return { location, hasArrived: isPast && location.z <= course.ToPoint.z };
}

function track(
  battle: Battle,
  projectile: Projectile,
  course: View<typeof FProjectileMoving_Tracking>,
): Step {
  const { maths } = battle;
  const { f32 } = maths;
  const from = projectile.FLocating.Location;
  course.bHasValidTarget &&= followTarget(battle, course);
  const wanted = maths.normalize(maths.sub(course.ToPoint, from));
  const direction = maths.normalize(maths.addScaled(course.FlightDirection, wanted, AGILITY));
  // Flying straight away from its goal, it would never come round.
  const isOpposed = maths.dot(direction, wanted) < -0.99;
  course.FlightDirection = isOpposed ? UP : direction;
  const faster = f32.mulAdd(
    projectile.FProjectileMove_Tracking.Acceleration,
    STEP_SECONDS,
    course.CurrentSpeed,
  );
  course.CurrentSpeed = Math.min(faster, projectile.FProjectileSpawn.Speed);
  const stride = maths.f64.mul(course.CurrentSpeed, STEP_SECONDS);
  const location = maths.addScaled(from, course.FlightDirection, stride);
  const isSpent = maths.distance(location, course.FromPoint) > TRACKING_RANGE_METRES;
  return { location, hasArrived: isSpent || maths.distance(location, course.ToPoint) < stride };
}

function nextStep(battle: Battle, projectile: Projectile): Step | undefined {
  const {
    FProjectileMoving_Interped: interped,
    FProjectileMoving_Ballistic: ballistic,
    FProjectileMoving_Tracking: tracking,
  } = projectile;
  if (interped) return interpolate(battle, projectile, interped);
  if (ballistic) return fall(battle, projectile, ballistic);
  return tracking && track(battle, projectile, tracking);
}

/** Moves a projectile by one tick, and says whether it has come to the end of its course. */
export function fly(battle: Battle, projectile: Projectile): boolean {
  const { maths } = battle;
  const { FLocating, FRotating, FProjectileVisualizing: motion } = projectile;
  FLocating.PreLocation = FLocating.Location;
  const step = nextStep(battle, projectile);
  if (!step) return false;
  const travel = maths.sub(step.location, FLocating.Location);
  const yawBefore = FRotating.Rotation.z;
  if (!isNearZero(travel)) pointAlong(battle, projectile, travel);
  const turn = wrapAngle(maths, maths.f64.sub(FRotating.Rotation.z, yawBefore));
  FLocating.Location = step.location;
  motion.CachedVelocity = maths.scale(travel, 1 / STEP_SECONDS);
  motion.AngularVelocity = { ...ZERO, z: maths.f64.div(turn, STEP_SECONDS) };
  return step.hasArrived;
}
