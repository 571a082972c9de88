import type { Vector } from '../../../ecs/index.js';
import type { Battle } from '../../core/battle.js';
import { deadZoneVector, isNearZero, rightOf, ZERO } from '../../maths/vectors.js';
import type { Agent } from '../kind.js';
import { agentsNear, radiusOf } from '../queries.js';
import { topSpeedOf } from './navigate.js';

const LOOK_METRES = 1.75;
/** Metres a second for each metre of overlap, where both give way. */
const STIFFNESS = 4;
const SIDE_STEP_SHARE = 0.6;
const SMOOTHING = 0.3;
const DISTURBING_SPEED = 0.5;

/** A rule: the way in which an agent moves off another. Two on one spot part by their ids. */
export function wayApart({ maths }: Battle, agent: Agent, other: Agent): Vector {
  const away = maths.bearing(other.FLocating.Location, agent.FLocating.Location);
  return isNearZero(away) ? { x: agent.id < other.id ? -1 : 1, y: 0, z: 0 } : away;
}

/** Whether two agents are walking into each other. */
function isHeadOn({ maths }: Battle, agent: Agent, other: Agent): boolean {
  const own = agent.FAvoiding.DesiredVelocity;
  const toOther = maths.sub(other.FLocating.Location, agent.FLocating.Location);
  return maths.dot(own, other.FAvoiding.DesiredVelocity) < 0 && maths.dot(own, toOther) > 0;
}

/** Pushes overlapping agents apart. Under traffic rules, those that meet keep to the right. */
export function avoid(battle: Battle, agent: Agent): void {
  const { maths } = battle;
  const { f64 } = maths;
  const { FAvoiding: own, FMoving: moving } = agent;
  const { Location } = agent.FLocating;
  const keepsRight = agent.FAvoidance.bUseTrafficRules;
  let push = maths.scale(own.AvoidingVelocity, SMOOTHING);
  if (keepsRight && moving.bCachedSideStepObligation) {
    push = maths.addScaled(push, rightOf(own.DesiredVelocity), SIDE_STEP_SHARE);
    battle.reached('agent-side-stepped');
  }

  moving.bCachedCollidedAgent = false;
  moving.bCachedLocalDisturbance = false;
  moving.bCachedSideStepObligation = false;
  for (const other of agentsNear(battle, Location, f64.add(own.AvoidRadius, LOOK_METRES))) {
    const theirs = other.FAvoiding;
    if (other === agent || theirs.AvoidRadius === 0) continue;
    moving.bCachedLocalDisturbance ||= maths.length(theirs.CurrentVelocity) > DISTURBING_SPEED;
    moving.bCachedSideStepObligation ||= keepsRight && isHeadOn(battle, agent, other);
    const apart = maths.groundDistance(Location, other.FLocating.Location);
    const overlap = f64.sub(f64.add(own.AvoidRadius, theirs.AvoidRadius), apart);
    if (overlap <= 0 || !own.bCanAvoid) continue;
    const speed = f64.mul(overlap, theirs.bCanAvoid ? STIFFNESS : 2 * STIFFNESS);
    push = maths.addScaled(push, battle.rule(wayApart)(battle, agent, other), speed);
    moving.bCachedCollidedAgent = true;
    battle.reached('agents-collided');
  }
  const speedMax = Math.max(own.MaxSpeed, moving.PushBackSpeedOverride);
  own.AvoidingVelocity = own.bCanAvoid ? deadZoneVector(maths.clampLength(push, speedMax)) : ZERO;
}

/** Notes what neighbours will see on the next tick, so that the order of agents plays no part. */
export function showToNeighbours(battle: Battle, agent: Agent): void {
  const { FAvoiding, FMoving } = agent;
  const isSolid = !agent.FDyingTag || agent.FDying.DisableCollisionWithAgentTimer > 0;
  FAvoiding.CurrentVelocity = deadZoneVector(FMoving.CurrentVelocity);
  FAvoiding.DesiredVelocity = FMoving.DesiredVelocity;
  FAvoiding.MaxSpeed = topSpeedOf(battle, agent);
  FAvoiding.AvoidRadius = isSolid ? radiusOf(battle, agent) : 0;
  FAvoiding.bCanAvoid = agent.FAvoidance.bEnable && agent.FMove.bEnable && !agent.FDyingTag;
}
