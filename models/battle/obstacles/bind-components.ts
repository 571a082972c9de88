import type { View } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import { stageOf } from '../hosts/stage.js';
import type { FBoxObstacle, FObstacleNetBinding } from './fragments.js';
import { boxObstacles, capsuleObstacles, splineObstacles } from './kinds.js';

function bind(
  battle: Battle,
  link: View<typeof FBoxObstacle>,
  binding: View<typeof FObstacleNetBinding>,
  isStatic: boolean,
): void {
  link.bStatic = isStatic;
  if (link.bRegistered) return;
  link.BoundComponent = stageOf(battle).handleOf(
    `${binding.ComponentPath} ${binding.LockstepNetID}`,
  );
  link.bRegistered = true;
}

/** Links each new or restored obstacle to this peer's own component, which shows it. */
export function bindComponents(battle: Battle): void {
  const { world } = battle;
  for (const one of world.all(boxObstacles)) {
    bind(battle, one.FBoxObstacle, one.FObstacleNetBinding, one.FBoxObstGridData.bStatic);
  }
  for (const one of world.all(capsuleObstacles)) {
    bind(battle, one.FCapsuleObstacle, one.FObstacleNetBinding, one.FCapsuleObstGridData.bStatic);
  }
  for (const one of world.all(splineObstacles)) {
    bind(battle, one.FSplineObstacle, one.FObstacleNetBinding, one.FSegmentObstGridData.bStatic);
  }
}
