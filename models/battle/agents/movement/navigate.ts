import type { Vector } from '../../../ecs/index.js';
import type { Battle } from '../../core/battle.js';
import { deadZoneVector, isNearZero, rightOf, ZERO } from '../../maths/vectors.js';
import type { Agent } from '../kind.js';
import { unitOf } from '../units.js';
import { followFlow } from './follow-flow.js';
import { followPath, setPath } from './paths.js';

/** It takes more to leave a goal than to reach it, so a jostled agent does not shuffle back. */
const ACCEPTANCE_METRES = { arriving: 0.5, arrived: 0.9 };
const REACTION_SECONDS = 0.1;
const SHARP_TURN_RADIANS = 1;
/** The share of speed that is left while backing up, turning sharply, jostling or scraping. */
const HINDERED = 0.7;

export function topSpeedOf({ maths: { f32 } }: Battle, agent: Agent): number {
  const own = f32.mul(unitOf(agent).speed, agent.FMoving.MoveSpeedMult);
  return f32.round(f32.mul(own, agent.FDebuffing.CombinedSlowMult));
}

/** Takes one tick's worth of a player's steering, and smooths it with the last. */
function consumeInput({ maths }: Battle, { FMoving }: Agent): Vector {
  const pending = FMoving.PendingInputVector;
  const last = FMoving.LastInputVector;
  if (isNearZero(pending) && isNearZero(last)) return ZERO;
  const input = maths.clampLength(pending, 1);
  FMoving.PendingInputVector = deadZoneVector(maths.sub(pending, input));
  FMoving.LastInputVector = input;
  return FMoving.bMoveInputIgnored ? ZERO : maths.lerp(last, input, 0.5);
}

function wayToGoal(battle: Battle, agent: Agent): Vector {
  const { maths } = battle;
  const { FMoving: moving, FNavigating: navigating } = agent;
  if (!moving.bMovingToGoal) return ZERO;
  const { Location } = agent.FLocating;
  const { arriving, arrived } = ACCEPTANCE_METRES;
  const acceptance = moving.bPreviouslyInAcceptanceRadius ? arrived : arriving;
  moving.bPreviouslyInAcceptanceRadius = maths.groundDistance(Location, moving.Goal) <= acceptance;
  if (moving.bPreviouslyInAcceptanceRadius) {
    moving.bMovingToGoal = false;
    return ZERO;
  }

  const mode = navigating.RequestedNavMode;
  if (mode !== navigating.PreviousNavMode) {
    navigating.PreviousNavMode = mode;
    navigating.PathReactionTimeLeft = REACTION_SECONDS;
    navigating.TimeLeft = 0;
    setPath(agent, []);
  }
  navigating.PathReactionTimeLeft = maths.countDown(navigating.PathReactionTimeLeft);
  if (navigating.PathReactionTimeLeft > 0) return ZERO;
  const way = maths.bearing(Location, mode === 'path' ? followPath(battle, agent) : moving.Goal);
  return mode === 'flowField' ? followFlow(battle, agent, way) : way;
}

function paceOf(battle: Battle, agent: Agent): number {
  const { f64 } = battle.maths;
  const moving = agent.FMoving;
  const isHindered =
    moving.bAlignReverseActive ||
    moving.bCachedCollidedAgent ||
    moving.bCachedTouchingObst ||
    Math.abs(moving.SteeringAngle) > SHARP_TURN_RADIANS;
  const onSlope = f64.mul(topSpeedOf(battle, agent), moving.CachedGroundNormal.z);
  return isHindered ? f64.mul(onSlope, HINDERED) : onSlope;
}

/** Works out the velocity that an agent would like. A player's steering overrules its goal. */
export function navigate(battle: Battle, agent: Agent): void {
  const { maths } = battle;
  const moving = agent.FMoving;
  const input = consumeInput(battle, agent);
  const isFree =
    agent.FMove.bEnable && !moving.bStopActiveMovement && agent.FAnimating.AnimState !== 'montage';
  let way = isFree ? input : ZERO;
  if (isFree && isNearZero(input)) way = wayToGoal(battle, agent);
  if (isNearZero(way)) {
    moving.DesiredVelocity = ZERO;
    return;
  }
  if (moving.bCachedIsAvoidingObst) way = maths.lerp(way, rightOf(way), 0.5);
  moving.DesiredVelocity = maths.scale(way, paceOf(battle, agent));
}
