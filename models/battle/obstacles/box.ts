import type { Entity, Vector } from '../../ecs/index.js';
import type { Maths } from '../maths/maths.js';
import { inverse, rotate } from '../maths/transforms.js';
import { clamp, deadZone, flat } from '../maths/vectors.js';
import type { boxObstacles } from './kinds.js';
import type { Shape } from './shape.js';

type Box = Entity<typeof boxObstacles>;

/** A body steps up onto a box whose top is no further above its feet. */
const STEP_METRES = 0.5;

export function registerBox({ id, FBoxObstGridData: data, FLocating, FRotating }: Box): void {
  data.UniqueID = id;
  data.Center2D = FLocating.Location;
  data.Orientation = FRotating.RotationQuat;
}

/** Whether a stretch meets a box about the origin: the slab test. */
function meetsBox({ f64 }: Maths, from: Vector, to: Vector, half: Vector): boolean {
  let [enter, leave] = [0, 1];
  for (const axis of ['x', 'y', 'z'] as const) {
    const low = axis === 'z' ? Math.min(from.z, to.z, 0) : -half[axis];
    const travel = deadZone(f64.sub(to[axis], from[axis]));
    if (travel === 0) {
      if (from[axis] < low || from[axis] > half[axis]) return false;
      continue;
    }
    const atLow = f64.div(f64.sub(low, from[axis]), travel);
    const atHigh = f64.div(f64.sub(half[axis], from[axis]), travel);
    enter = Math.max(enter, Math.min(atLow, atHigh));
    leave = Math.min(leave, Math.max(atLow, atHigh));
  }
  return enter <= leave;
}

/** Out through the nearest side, or up onto the top. */
function leaveSolid(
  { f64 }: Maths,
  feet: Vector,
  half: Vector,
  radius: number,
): Vector | undefined {
  const [clearX, clearY] = [f64.add(half.x, radius), f64.add(half.y, radius)];
  const [depthX, depthY] = [f64.sub(clearX, Math.abs(feet.x)), f64.sub(clearY, Math.abs(feet.y))];
  if (depthX <= 0 || depthY <= 0) return undefined;
  if (f64.sub(half.z, feet.z) <= STEP_METRES) return flat(feet, half.z);
  if (depthX <= depthY) return { ...feet, x: deadZone(feet.x) < 0 ? -clearX : clearX };
  return { ...feet, y: deadZone(feet.y) < 0 ? -clearY : clearY };
}

/** A box that is inside out is a pen: whatever touches its fence ends up inside. */
function enterPen({ f64 }: Maths, feet: Vector, half: Vector, radius: number): Vector | undefined {
  const [x, y] = [Math.abs(feet.x), Math.abs(feet.y)];
  if (x > f64.add(half.x, radius) || y > f64.add(half.y, radius)) return undefined;
  const roomX = Math.max(f64.sub(half.x, radius), 0);
  const roomY = Math.max(f64.sub(half.y, radius), 0);
  if (x <= roomX && y <= roomY) return undefined;
  return { x: clamp(feet.x, -roomX, roomX), y: clamp(feet.y, -roomY, roomY), z: feet.z };
}

export function boxShape(maths: Maths, { FBoxObstGridData: data, FLocating }: Box): Shape {
  const { HalfExtents: half, Orientation, bInsideOut } = data;
  const center = flat(data.Center2D, maths.f64.add(FLocating.Location.z, half.z));
  const back = inverse(Orientation);
  const reach = maths.f64.add(half.x, half.y);
  const toLocal = (point: Vector) => rotate(maths, back, maths.sub(point, center));
  const holds = ({ x, y }: Vector) => Math.abs(x) < half.x && Math.abs(y) < half.y;
  return {
    mask: 1,
    probe: 'box-stopped-agent',
    order: data.UniqueID,
    avoidable: !bInsideOut,
    data,
    pushOut(feet, radius) {
      if (maths.groundDistance(feet, center) > maths.f64.mulAdd(radius, 2, reach)) return undefined;
      const local = toLocal(feet);
      if (local.z >= half.z) return undefined;
      const clear = (bInsideOut ? enterPen : leaveSolid)(maths, local, half, radius);
      if (!clear) return undefined;
      // Through the difference, so that a push to the side leaves the height exactly as it was.
      return maths.add(feet, rotate(maths, Orientation, maths.sub(clear, local)));
    },
    blocks(from, to) {
      const [start, end] = [toLocal(from), toLocal(to)];
      return !(bInsideOut && holds(start) && holds(end)) && meetsBox(maths, start, end, half);
    },
  };
}
