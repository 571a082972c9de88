import type { Vector } from '../../../ecs/index.js';
import type { Battle } from '../../core/battle.js';
import { groundHeight, touchObstacles } from '../../core/surroundings.js';
import { STEP_SECONDS } from '../../maths/maths.js';
import { flat } from '../../maths/vectors.js';
import { flowDirection } from '../flow-fields.js';
import type { Agent } from '../kind.js';
import { radiusOf } from '../queries.js';

const SWEEP_SECONDS = 0.2;
const GRAVITY = 20;
/** How far up it climbs in a tick, and how far down it steps without falling. */
const STRIDE_METRES = 0.3;
const SHOVE_SPEED = 12;

/** Samples the ground under an agent a few times a second. */
export function sweepGround(battle: Battle, { FMoving, FLocating }: Agent): void {
  const { maths } = battle;
  const { f64 } = maths;
  FMoving.SceneSweepTimer = maths.countDown(FMoving.SceneSweepTimer);
  if (FMoving.SceneSweepTimer > 0) return;
  const heightAt = battle.rule(groundHeight);
  const { x, y } = FLocating.Location;
  const height = heightAt(battle, x, y);
  FMoving.CachedGroundZ = height;
  FMoving.CachedGroundNormal = maths.normalize({
    x: f64.sub(height, heightAt(battle, f64.add(x, 1), y)),
    y: f64.sub(height, heightAt(battle, x, f64.add(y, 1))),
    z: 1,
  });
  FMoving.SceneSweepTimer = SWEEP_SECONDS;
  FMoving.bHasRecentSceneHit = false;
}

/** Where a step ends once gravity and the ground have had their say. */
export function fall({ maths }: Battle, { FMoving }: Agent, next: Vector): Vector {
  const { f64 } = maths;
  const floor = f64.add(FMoving.CachedGroundZ, FMoving.FlyingHeight);
  const z = f64.mulAdd(FMoving.FallingTimer, -GRAVITY * STEP_SECONDS, next.z);
  const isWalking = FMoving.bCachedHitGround && FMoving.LaunchingTimeLeft === 0;
  FMoving.bCachedHitGround = z <= (isWalking ? f64.add(floor, STRIDE_METRES) : floor);
  const isHeld = FMoving.bCachedHitGround || FMoving.bCachedSupportedByCollision;
  FMoving.FallingTimer = isHeld ? 0 : maths.countUp(FMoving.FallingTimer);
  return flat(next, FMoving.bCachedHitGround ? Math.min(floor, f64.add(next.z, STRIDE_METRES)) : z);
}

/** Where a step ends once obstacles have had theirs. */
export function collide(battle: Battle, agent: Agent, next: Vector): Vector {
  const { maths } = battle;
  const moving = agent.FMoving;
  const contact = battle.rule(touchObstacles)(battle, next, radiusOf(battle, agent));
  moving.bCachedTouchingObst = contact !== undefined;
  moving.bCachedIsAvoidingObst = contact?.avoidable ?? false;
  moving.bCachedSupportedByCollision = contact !== undefined && contact.location.z > next.z;
  if (!contact) return next;

  moving.bHasRecentSceneHit = true;
  if (contact.overridesSpeedLimit) moving.PushBackSpeedOverride = SHOVE_SPEED;
  battle.reached('agent-touched-obstacle');
  const { MaxSpeed } = agent.FAvoiding;
  let carried = contact.velocity;
  if (contact.forcesFlowField) {
    const flow = flowDirection(battle, agent.FNavigation.FlowFieldToUse, next);
    carried = maths.addScaled(carried, flow, MaxSpeed);
  }
  carried = maths.clampLength(carried, Math.max(MaxSpeed, moving.PushBackSpeedOverride));
  return maths.addScaled(contact.location, carried, STEP_SECONDS);
}
