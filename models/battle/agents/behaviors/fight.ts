import { distanceFromHome } from '../home.js';
import { isInRange } from '../strike.js';
import { targetOf } from '../trace.js';
import { type Conduct, headFor } from './conduct.js';

export const chase: Conduct = {
  wants(battle, agent) {
    if (!agent.FChase.bEnable || !targetOf(battle, agent)) return false;
    const isLeashed = agent.FReturn.bEnable && agent.FTracing.ActiveChaseAttackTaskID === 0;
    return !isLeashed || distanceFromHome(battle, agent) <= agent.FBehavior.LeashRadius;
  },
  run: (_, agent) => headFor(agent, agent.FTracing.LastKnownTargetLocation, 'path'),
};

/** Only holds the agent in place. The blows are the `strike` system's. */
export const attack: Conduct = {
  standsStill: true,
  wants(battle, agent) {
    if (!agent.FAttack.bEnable || agent.FMoving.bMoveToLocked) return false;
    const target = targetOf(battle, agent);
    return target !== undefined && isInRange(battle, agent, target);
  },
  exit(_, { FAttacking }) {
    if (FAttacking.State !== 'cooling') FAttacking.State = 'ready';
  },
};
