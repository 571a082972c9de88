// A spline is a wall with one entity for each segment. It faces to the right of its direction:
// bodies get through from behind, and shots from neither side.
import type { Entity, Vector } from '../../ecs/index.js';
import type { Maths } from '../maths/maths.js';
import { rotate } from '../maths/transforms.js';
import { deadZone, flat, isNearZero, rightOf } from '../maths/vectors.js';
import type { splineObstacles } from './kinds.js';
import type { Shape } from './shape.js';

export type Segment = Entity<typeof splineObstacles>;

/** @param first The first segment of its group, which carries the others. */
export function registerSegment(maths: Maths, segment: Segment, first: Segment): void {
  const { FSegmentObstGridData: data, FSplineObstacle: spline } = segment;
  const { WorldBaseLoc, WorldBaseRot } = first.FSplineObstacle;
  const samples = [...spline.LocalSamplePoints];
  if (spline.bFlipDirection) samples.reverse();
  const [from, to, beyond] = samples
    .slice(data.Index, data.Index + 3)
    .map((sample) => maths.add(WorldBaseLoc, rotate(maths, WorldBaseRot, sample)));
  if (!to) return;
  spline.WorldBaseLoc = WorldBaseLoc;
  spline.WorldBaseRot = WorldBaseRot;
  data.point = from;
  data.nextPoint = to;
  data.pointZ = from.z;
  data.center = maths.lerp(from, to, 0.5);
  data.unitDir = maths.bearing(from, to);
  data.nextUnitDir = beyond ? maths.bearing(to, beyond) : data.unitDir;
  data.isConvex_ = deadZone(maths.cross(data.unitDir, data.nextUnitDir).z) > 0;
  segment.FLocating.Location = data.center;
  segment.FRotating.RotationQuat = WorldBaseRot;
}

export function segmentShape(maths: Maths, { FSegmentObstGridData: data }: Segment): Shape {
  const { f64 } = maths;
  const { point, nextPoint, unitDir, nextUnitDir, center } = data;
  const face = rightOf(unitDir);
  const length = maths.groundDistance(point, nextPoint);
  const top = f64.add(data.pointZ, data.height);
  const inFront = (at: Vector) => deadZone(maths.dot(face, maths.sub(at, point)));
  const along = (at: Vector) => maths.dot(unitDir, maths.sub(at, point));

  /** A convex corner leaves a wedge that neither of its faces covers. */
  function roundCorner(feet: Vector, radius: number): Vector | undefined {
    if (!data.isConvex_ || maths.groundDistance(feet, nextPoint) >= radius) return undefined;
    const away = maths.bearing(nextPoint, feet);
    if (isNearZero(away) || maths.dot(away, nextUnitDir) > 0) return undefined;
    return maths.addScaled(flat(nextPoint, feet.z), away, radius);
  }

  return {
    mask: 4,
    probe: 'spline-stopped-agent',
    order: data.GroupID,
    avoidable: true,
    data,
    pushOut(feet, radius) {
      if (feet.z >= top || length === 0) return undefined;
      if (maths.groundDistance(feet, center) > f64.mulAdd(length, 0.5, radius)) return undefined;
      const [gap, share] = [inFront(feet), along(feet)];
      if (share > length) return roundCorner(feet, radius);
      if (share < 0 || Math.abs(gap) >= radius) return undefined;
      return maths.addScaled(feet, face, f64.sub(radius, gap));
    },
    blocks(from, to) {
      const [before, after] = [inFront(from), inFront(to)];
      if (before > 0 === after > 0) return false;
      const crossing = maths.lerp(from, to, f64.div(before, f64.sub(before, after)));
      const share = along(crossing);
      return share >= 0 && share <= length && crossing.z < top;
    },
  };
}
