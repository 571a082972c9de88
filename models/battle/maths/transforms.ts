import type { Quaternion, Transform, Vector } from '../../ecs/index.js';
import type { Maths } from './maths.js';
import { cosine, sine } from './trigonometry.js';

/** A turn about the vertical. */
export function yawQuaternion(maths: Maths, yaw: number): Quaternion {
  const half = maths.f64.mul(yaw, 0.5);
  return { x: 0, y: 0, z: sine(maths, half), w: cosine(maths, half) };
}

export function inverse({ x, y, z, w }: Quaternion): Quaternion {
  return { x: -x, y: -y, z: -z, w };
}

export function rotate(maths: Maths, rotation: Quaternion, point: Vector): Vector {
  const twice = maths.scale(maths.cross(rotation, point), 2);
  return maths.add(maths.addScaled(point, twice, rotation.w), maths.cross(rotation, twice));
}

/** The turn `inner`, then the turn `outer`. */
export function combine(maths: Maths, outer: Quaternion, inner: Quaternion): Quaternion {
  const mixed = maths.addScaled(maths.cross(outer, inner), inner, outer.w);
  const { x, y, z } = maths.addScaled(mixed, outer, inner.w);
  return { x, y, z, w: maths.f64.mulAdd(outer.w, inner.w, -maths.dot(outer, inner)) };
}

function stretch({ f64 }: Maths, { x, y, z }: Vector, scale: Vector): Vector {
  return { x: f64.mul(x, scale.x), y: f64.mul(y, scale.y), z: f64.mul(z, scale.z) };
}

/** Where something is in the world, given where it is relative to its parent. */
export function compose(maths: Maths, parent: Transform, child: Transform): Transform {
  const offset = rotate(maths, parent.rotation, stretch(maths, child.location, parent.scale));
  return {
    rotation: combine(maths, parent.rotation, child.rotation),
    location: maths.add(parent.location, offset),
    scale: stretch(maths, child.scale, parent.scale),
  };
}
