import type { Vector } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import type { Contact } from '../core/surroundings.js';
import { ZERO } from '../maths/vectors.js';
import { boxShape } from './box.js';
import { capsuleShape } from './capsule.js';
import { boxObstacles, capsuleObstacles, splineObstacles } from './kinds.js';
import type { Shape } from './shape.js';
import { segmentShape } from './spline.js';

function activeShapes({ world, maths }: Battle): Shape[] {
  const shapes: Shape[] = [];
  for (const box of world.all(boxObstacles)) shapes.push(boxShape(maths, box));
  for (const capsule of world.all(capsuleObstacles)) shapes.push(capsuleShape(maths, capsule));
  for (const segment of world.all(splineObstacles)) shapes.push(segmentShape(maths, segment));
  if (shapes.length === 0) return shapes;
  return shapes.filter(({ data }) => data.bActivated).sort((a, b) => a.order - b.order);
}

export function blockLine(battle: Battle, from: Vector, to: Vector, kinds: number): boolean {
  if (kinds === 0) return false;
  return battle.cached(activeShapes).some((shape) => shape.mask & kinds && shape.blocks(from, to));
}

/** Each obstacle pushes in turn, and the last one that does has the last word. */
export function pushBody(battle: Battle, feet: Vector, radius: number): Contact | undefined {
  let contact: Contact | undefined;
  for (const shape of battle.cached(activeShapes)) {
    const location = shape.pushOut(contact?.location ?? feet, radius);
    if (!location) continue;
    const { data } = shape;
    battle.reached(shape.probe);
    contact = {
      location,
      velocity: data.bStatic ? ZERO : data.Velocity,
      overridesSpeedLimit: data.bOverrideSpeedLimit,
      forcesFlowField: data.bForceHybridFF,
      avoidable: shape.avoidable,
    };
  }
  return contact;
}
