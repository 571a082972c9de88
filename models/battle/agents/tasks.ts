import { defineFragment, initially, int } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import type { Agent } from './kind.js';

export const FTasks = defineFragment('FTasks', { fields: { NextTaskID: initially(int, 1) } });

/** A rule: the id of a player's next order. */
export function nextTaskId({ world }: Battle): number {
  return world.globals.get(FTasks).NextTaskID++;
}

export function cancelOrders({ FMoving, FTracing }: Agent): void {
  FMoving.ActiveMoveToTaskID = 0;
  FMoving.bMoveToLocked = false;
  FMoving.bMoveToSuspended = false;
  FTracing.ActiveChaseAttackTaskID = 0;
  FTracing.LockedTarget = 0;
  FTracing.bChaseAttackInterruptible = false;
}
