import type { Vector } from '../../ecs/index.js';
import type { Maths } from '../maths/maths.js';
import { clamp, deadZone, flat } from '../maths/vectors.js';

/** The point of a stretch that is nearest to another point, as seen from above. */
export function nearestOnSegment(maths: Maths, from: Vector, to: Vector, point: Vector): Vector {
  const stretch = flat(maths.sub(to, from));
  const lengthSquared = deadZone(maths.dot(stretch, stretch));
  if (lengthSquared === 0) return from;
  const along = maths.f64.div(maths.dot(stretch, maths.sub(point, from)), lengthSquared);
  return maths.lerp(from, to, clamp(along, 0, 1));
}
