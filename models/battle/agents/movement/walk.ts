import type { Vector } from '../../../ecs/index.js';
import type { Battle } from '../../core/battle.js';
import { DECAY } from '../../maths/decay.js';
import { STEP_SECONDS } from '../../maths/maths.js';
import { deadZoneVector, isNearZero, ZERO } from '../../maths/vectors.js';
import type { Agent } from '../kind.js';
import { collide, fall, sweepGround } from './footing.js';

/** Radians of lean for each metre a second gained. */
const LEAN = 0.05;
const LAUNCH_SECONDS = 0.4;
/** A gentler push does not knock an agent off its feet. */
const STAGGER_SPEED = 2;
const AVERAGE_WEIGHT = (1 - DECAY.f32.averageSpeed) / STEP_SECONDS;

/** Throws an agent. The velocity may be tiny: it replaces the old one, and is not added to it. */
export function launch(battle: Battle, { FMoving }: Agent, velocity: Vector): void {
  FMoving.LaunchVelSum = velocity;
  const speed = battle.maths.length(velocity);
  if (speed < STAGGER_SPEED) return;
  FMoving.LaunchingTimeLeft = LAUNCH_SECONDS;
  FMoving.PushBackSpeedOverride = speed;
  battle.reached('agent-launched');
}

function measureSpeed({ maths }: Battle, { FMoving, FLocating }: Agent): void {
  const { Location } = FLocating;
  const input = maths.f64.mul(
    maths.groundDistance(Location, FLocating.PreLocation),
    AVERAGE_WEIGHT,
  );
  FMoving.AverageSpeed = maths.decayFloat(FMoving.AverageSpeed, DECAY.f32.averageSpeed, input);
  FLocating.PreLocation = Location;
}

/** Advances friction, tilt and launch, and returns the velocity for this tick. */
function accelerate({ maths }: Battle, { FMoving: moving, FAvoiding }: Agent): Vector {
  const { friction, tilt } = DECAY.f64;
  const hasGrip = moving.MoveState !== 'launched' && moving.MoveState !== 'falling';
  const wanted = hasGrip ? maths.add(moving.DesiredVelocity, FAvoiding.AvoidingVelocity) : ZERO;
  const before = moving.CurrentVelocity;
  const after = maths.decayVector(before, friction, maths.scale(wanted, 1 - friction));
  moving.CurrentVelocity = after;
  const velocity = deadZoneVector(after);
  const lean = maths.scale(maths.sub(velocity, deadZoneVector(before)), LEAN);
  moving.CurrentTilt = maths.decayVector(moving.CurrentTilt, tilt, lean);

  const thrown = moving.LaunchVelSum;
  moving.LaunchVelSum = maths.decayVector(thrown, DECAY.f64.launch);
  return maths.add(velocity, deadZoneVector(thrown));
}

function moveStateOf({ FMoving }: Agent): Agent['FMoving']['MoveState'] {
  if (FMoving.LaunchingTimeLeft > 0) return 'launched';
  if (FMoving.FallingTimer > 0) return 'falling';
  if (!isNearZero(FMoving.DesiredVelocity)) return 'moving';
  return FMoving.bPreviouslyInAcceptanceRadius ? 'arrived' : 'idle';
}

export function walk(battle: Battle, agent: Agent): void {
  const { maths } = battle;
  const { FMoving: moving, FLocating } = agent;
  measureSpeed(battle, agent);
  const velocity = accelerate(battle, agent);
  if (moving.LaunchingTimeLeft === 0) moving.PushBackSpeedOverride = 0;
  if (!moving.bComponentDrivenPosition) {
    sweepGround(battle, agent);
    const next = maths.addScaled(FLocating.Location, velocity, STEP_SECONDS);
    FLocating.Location = collide(battle, agent, fall(battle, agent, next));
  }
  moving.LaunchingTimeLeft = maths.countDown(moving.LaunchingTimeLeft);
  moving.MoveState = moveStateOf(agent);
}
