import type { Vector } from '../../../ecs/index.js';
import type { Battle } from '../../core/battle.js';
import { roll, type Stream } from '../../maths/roll.js';
import { directionOf } from '../../maths/trigonometry.js';
import type { Agent } from '../kind.js';
import { type Conduct, headFor } from './conduct.js';

const PATROL_METRES = 2.5;
const PATROL_LEG_SECONDS = 1.5;
const HEALTH_PER_TICK_ASLEEP = 1.5;

export function rollPatrolPoint({ maths }: Battle, agent: Agent, stream: Stream): Vector {
  const direction = directionOf(maths, maths.f64.mul(roll(stream), 2 * Math.PI));
  return maths.addScaled(agent.FPatrol.Origin, direction, PATROL_METRES);
}

/** Waits one to three seconds before the next leg of a patrol. */
export const idle: Conduct = {
  wants: () => true,
  enter({ maths }, agent) {
    agent.FPatrolling.WaitTimeLeft = maths.f32.mulAdd(roll(agent.FDeterminism), 2, 1);
  },
  run({ maths }, { FPatrolling }) {
    FPatrolling.WaitTimeLeft = maths.countDown(FPatrolling.WaitTimeLeft);
  },
};

export const patrol: Conduct = {
  wants(_, { FPatrol, FPatrolling, FBehaving, FMoving }) {
    if (!FPatrol.bEnable) return false;
    if (FBehaving.ActiveBehavior === 'idle') return FPatrolling.WaitTimeLeft === 0;
    const isUnderWay = FMoving.bMovingToGoal && FPatrolling.MoveTimeLeft > 0;
    return FBehaving.ActiveBehavior === 'patrol' && isUnderWay;
  },
  enter(battle, agent) {
    headFor(agent, rollPatrolPoint(battle, agent, agent.FDeterminism), 'direct');
    agent.FPatrolling.MoveTimeLeft = PATROL_LEG_SECONDS;
  },
  run({ maths }, { FPatrolling }) {
    FPatrolling.MoveTimeLeft = maths.countDown(FPatrolling.MoveTimeLeft);
  },
};

/** For the wounded, and those with no patrol. A hit wakes it, and so does a passer-by. */
export const sleep: Conduct = {
  standsStill: true,
  wants: (_, { FSleep, FHealth, FPatrol, FBeingHit, FMoving }) =>
    FSleep.bEnable &&
    (FHealth.Current < FHealth.Maximum || !FPatrol.bEnable) &&
    FBeingHit.HealthBarTimer === 0 &&
    !FMoving.bCachedLocalDisturbance,
  run({ maths }, { FHealth, FDyingTag }) {
    if (FDyingTag || FHealth.bLockHealth) return;
    const healed = maths.f32.add(FHealth.Current, HEALTH_PER_TICK_ASLEEP);
    FHealth.Current = Math.min(healed, FHealth.Maximum);
  },
};
