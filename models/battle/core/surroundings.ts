// What the ground and the obstacles do, as rules. These are the answers for a level, empty field;
// the features that model terrain and obstacles replace them.
import type { Vector } from '../../ecs/index.js';
import type { Battle } from './battle.js';

/** Every kind of obstacle, as a query's `Obstacle` mask: box 1, capsule 2, spline 4. */
export const ALL_OBSTACLES = 7;

export function groundHeight(_battle: Battle, _x: number, _y: number): number {
  return 0;
}

export function digCrater(_battle: Battle, _center: Vector, _radius: number): void {}

/** Whether an obstacle of one of these kinds lies between two points. */
export function isBlocked(_battle: Battle, _from: Vector, _to: Vector, _kinds: number): boolean {
  return false;
}

/** An upright body that has run into an obstacle. */
export interface Contact {
  /** The nearest place at which its feet are clear. */
  readonly location: Vector;
  /** The obstacle's own velocity, which carries the body along. */
  readonly velocity: Vector;
  /** Whether the obstacle may push it faster than it can walk. */
  readonly overridesSpeedLimit: boolean;
  /** Whether it should follow its flow field until it is clear. */
  readonly forcesFlowField: boolean;
  /** Whether it should steer round, and not only be pushed out. */
  readonly avoidable: boolean;
}

export function touchObstacles(
  _battle: Battle,
  _feet: Vector,
  _radius: number,
): Contact | undefined {
  return undefined;
}
