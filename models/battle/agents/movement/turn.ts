import type { Quaternion, Vector } from '../../../ecs/index.js';
import type { Battle } from '../../core/battle.js';
import { DECAY } from '../../maths/decay.js';
import { type Maths, STEP_SECONDS } from '../../maths/maths.js';
import { combine, yawQuaternion } from '../../maths/transforms.js';
import { directionOf, wrapAngle, yawOf } from '../../maths/trigonometry.js';
import { deadZone, deadZoneVector, flat, isNearZero, ZERO } from '../../maths/vectors.js';
import type { Agent } from '../kind.js';

const TURN_GAIN = 3;
const ALIGNED_RADIANS = 0.02;
const HEADING_SPEED = 0.5;
/** A lean that nobody would see. */
const UPRIGHT_RADIANS = 0.001;
const TILT_RADIANS_MAX = 0.5;
const BACKING_METRES = 1.5;

export function face({ maths }: Battle, agent: Agent, yaw: number): void {
  agent.FRotating.DesiredRotationQuat = yawQuaternion(maths, yaw);
}

/** A rule: the way that an agent is going, if it is going anywhere. */
export function headingOf({ maths }: Battle, velocity: Vector): number | undefined {
  return maths.length(velocity) > HEADING_SPEED ? yawOf(maths, velocity) : undefined;
}

/** An agent backs up to a goal that is just behind it. */
function faceForward(battle: Battle, agent: Agent): void {
  const { maths } = battle;
  const moving = agent.FMoving;
  const heading = battle.rule(headingOf)(battle, moving.CurrentVelocity);
  if (heading === undefined || moving.bStopActiveMovement) return;
  moving.bAlignReverseActive =
    moving.bMovingToGoal &&
    maths.groundDistance(agent.FLocating.Location, moving.Goal) < BACKING_METRES &&
    maths.dot(agent.FRotating.Direction, moving.DesiredVelocity) < 0;
  face(battle, agent, moving.bAlignReverseActive ? maths.f64.add(heading, Math.PI) : heading);
}

function leaning(maths: Maths, upright: Quaternion, tilt: Vector): Quaternion {
  if (tilt === ZERO) return upright;
  const half = maths.scale(tilt, 0.5);
  const w = maths.f64.sqrt(maths.f64.sub(1, maths.dot(half, half)));
  return combine(maths, { x: -half.y, y: half.x, z: 0, w }, upright);
}

/** Sets an agent's rotator, direction and quaternion together. */
export function orient(battle: Battle, { FRotating }: Agent, yaw: number, tilt = ZERO): void {
  const { maths } = battle;
  FRotating.Rotation = { x: -tilt.y, y: tilt.x, z: yaw };
  FRotating.Direction = battle.rule(directionOf)(maths, yaw);
  FRotating.RotationQuat = leaning(maths, yawQuaternion(maths, yaw), tilt);
}

export function turn(battle: Battle, agent: Agent): void {
  const { maths } = battle;
  const { f32, f64 } = maths;
  const { FMoving: moving, FRotating: rotating } = agent;
  faceForward(battle, agent);
  const rotation = rotating.Rotation;
  const wanted = rotating.DesiredRotationQuat;
  const halfYaw = yawOf(maths, { x: wanted.w, y: wanted.z, z: 0 });
  const error = wrapAngle(maths, f64.mulAdd(halfYaw, 2, -rotation.z));
  moving.SteeringAngle = Math.abs(error) > ALIGNED_RADIANS ? error : 0;

  const agility = f32.div(moving.TurnSpeedMult, f32.add(1, Math.abs(moving.RotationalResistance)));
  const torque = f32.mul(f32.mul(moving.SteeringAngle, TURN_GAIN), agility);
  const spin = maths.decayFloat(moving.CurrentAngularVelocity, DECAY.f32.spin, torque);
  moving.CurrentAngularVelocity = spin;

  const leans = maths.length(moving.CurrentTilt) > UPRIGHT_RADIANS;
  if (deadZone(spin) === 0 && !leans && isNearZero(flat(rotation))) return;
  const yaw = wrapAngle(maths, f64.mulAdd(deadZone(spin), STEP_SECONDS, rotation.z));
  const tilt = leans
    ? maths.clampLength(deadZoneVector(moving.CurrentTilt), TILT_RADIANS_MAX)
    : ZERO;
  orient(battle, agent, yaw, tilt);
}
