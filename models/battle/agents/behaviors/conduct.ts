import type { Vector, View } from '../../../ecs/index.js';
import type { Battle } from '../../core/battle.js';
import type { FNavigating } from '../fragments/movement.js';
import type { Agent } from '../kind.js';

/** What an agent does in one behaviour. */
export interface Conduct {
  /** Whether it would take this up, or go on with it, if nothing more urgent did. */
  wants(battle: Battle, agent: Agent): boolean;
  /** Whether it stays put, even against a player's steering. */
  readonly standsStill?: boolean;
  enter?(battle: Battle, agent: Agent): void;
  run?(battle: Battle, agent: Agent): void;
  exit?(battle: Battle, agent: Agent): void;
}

export function headFor(
  agent: Agent,
  goal: Vector,
  mode: View<typeof FNavigating>['RequestedNavMode'],
): void {
  agent.FMoving.Goal = goal;
  agent.FMoving.bMovingToGoal = true;
  agent.FNavigating.RequestedNavMode = mode;
}
