// A static obstacle keeps the grid data that it was registered with. The others move, and
// register anew on each tick.
import type { Vector } from '../../ecs/index.js';
import type { Battle } from '../core/battle.js';
import { type Maths, STEP_SECONDS } from '../maths/maths.js';
import { registerBox } from './box.js';
import { registerCapsule } from './capsule.js';
import { boxObstacles, capsuleObstacles, splineObstacles } from './kinds.js';
import type { GridData } from './shape.js';
import { registerSegment } from './spline.js';

const FIELD_EDGE_METRES = 14;

/** Turns back at the edge of the field. */
function slide(maths: Maths, data: GridData, location: Vector): Vector {
  const { Velocity } = data;
  const isAtEdge = Math.max(Math.abs(location.x), Math.abs(location.y)) > FIELD_EDGE_METRES;
  if (isAtEdge && maths.dot(location, Velocity) > 0) data.Velocity = maths.scale(Velocity, -1);
  return maths.addScaled(location, data.Velocity, STEP_SECONDS);
}

export function moveObstacles({ world, maths }: Battle): void {
  for (const box of world.all(boxObstacles)) {
    if (box.FBoxObstGridData.bStatic) continue;
    box.FLocating.Location = slide(maths, box.FBoxObstGridData, box.FLocating.Location);
    registerBox(box);
  }
  for (const capsule of world.all(capsuleObstacles)) {
    if (capsule.FCapsuleObstGridData.bStatic) continue;
    capsule.FLocating.Location = slide(
      maths,
      capsule.FCapsuleObstGridData,
      capsule.FLocating.Location,
    );
    registerCapsule(maths, capsule);
  }
  for (const segment of world.all(splineObstacles)) {
    const { FSegmentObstGridData: data, FSplineObstacle: spline } = segment;
    if (data.bStatic) continue;
    const first = world.find(splineObstacles, data.GroupID) ?? segment;
    if (first === segment) spline.WorldBaseLoc = slide(maths, data, spline.WorldBaseLoc);
    else data.Velocity = first.FSegmentObstGridData.Velocity;
    registerSegment(maths, segment, first);
  }
}
