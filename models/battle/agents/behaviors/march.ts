import { settleHere } from '../home.js';
import { cancelOrders } from '../tasks.js';
import type { Conduct } from './conduct.js';

/** Carries out a player's `moveTo`. Unless that is locked, it stops to fight on the way. */
export const march: Conduct = {
  wants: (_, { FMoving }) => FMoving.ActiveMoveToTaskID !== 0,
  run(battle, agent) {
    const moving = agent.FMoving;
    if (moving.bMoveToSuspended) {
      moving.bMoveToSuspended = false;
      moving.bMovingToGoal = true;
    } else if (!moving.bMovingToGoal && moving.ActiveMoveToTaskID !== 0) {
      cancelOrders(agent);
      settleHere(agent);
      battle.reached('order-completed');
    }
  },
  exit(_, { FMoving }) {
    FMoving.bMoveToSuspended = FMoving.ActiveMoveToTaskID !== 0;
  },
};
