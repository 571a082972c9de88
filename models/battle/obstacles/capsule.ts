import type { Entity, Vector } from '../../ecs/index.js';
import type { Maths } from '../maths/maths.js';
import { rotate } from '../maths/transforms.js';
import { clamp, FORWARD, isNearZero, UP } from '../maths/vectors.js';
import type { capsuleObstacles } from './kinds.js';
import { nearestOnSegment } from './segment.js';
import type { Shape } from './shape.js';

type Capsule = Entity<typeof capsuleObstacles>;

/** How far above its feet a body is widest. */
const WAIST_METRES = 0.9;

export function registerCapsule(maths: Maths, capsule: Capsule): void {
  const { FCapsuleObstGridData: data, FCollider, FRotating } = capsule;
  data.UniqueID = capsule.id;
  data.UpVector = rotate(maths, FRotating.RotationQuat, UP);
  data.Radius = FCollider.Radius;
  data.HalfHeight = maths.f32.mul(FCollider.Height, 0.5);
}

export function capsuleShape(
  maths: Maths,
  { FCapsuleObstGridData: data, FLocating }: Capsule,
): Shape {
  const { f64 } = maths;
  const { Radius, UpVector, bIsCylinder } = data;
  const base = FLocating.Location;
  const height = f64.mul(data.HalfHeight, 2);
  const axisAt = (z: number): Vector =>
    maths.addScaled(base, UpVector, clamp(f64.sub(z, base.z), 0, height));

  /** A cylinder keeps its width to the top, and a capsule narrows. */
  function radiusAt(z: number): number {
    const belowTop = f64.sub(f64.add(base.z, height), z);
    if (belowTop <= 0) return 0;
    if (bIsCylinder || belowTop >= Radius) return Radius;
    return f64.sqrt(f64.mul(belowTop, f64.mulAdd(Radius, 2, -belowTop)));
  }

  return {
    mask: 2,
    probe: 'capsule-stopped-agent',
    order: data.UniqueID,
    avoidable: data.bCanAvoid,
    data,
    pushOut(feet, radius) {
      const waist = f64.add(feet.z, WAIST_METRES);
      const [axis, own] = [axisAt(waist), radiusAt(waist)];
      const clearance = f64.add(own, radius);
      if (own <= 0 || maths.groundDistance(axis, feet) >= clearance) return undefined;
      const away = maths.bearing(axis, feet);
      return maths.addScaled({ ...axis, z: feet.z }, isNearZero(away) ? FORWARD : away, clearance);
    },
    blocks(from, to) {
      const axis = axisAt(nearestOnSegment(maths, from, to, base).z);
      const nearest = nearestOnSegment(maths, from, to, axis);
      return maths.groundDistance(nearest, axis) < radiusAt(nearest.z);
    },
  };
}
