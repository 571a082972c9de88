import type { Vector } from '../../ecs/index.js';

export const ZERO: Vector = { x: 0, y: 0, z: 0 };
export const ONE: Vector = { x: 1, y: 1, z: 1 };
export const FORWARD: Vector = { x: 1, y: 0, z: 0 };
export const UP: Vector = { x: 0, y: 0, z: 1 };

/** Far above the subnormals of either width, and so is its square. */
const DEAD_ZONE = 1e-9;

/**
 * Zero for a tiny value, else the value. Whatever is read from a decaying field passes through
 * here first: peers agree that it is tiny, but not on how tiny, nor on its sign.
 */
export function deadZone(value: number): number {
  return Math.abs(value) >= DEAD_ZONE ? value : 0;
}

export function deadZoneVector({ x, y, z }: Vector): Vector {
  return { x: deadZone(x), y: deadZone(y), z: deadZone(z) };
}

/** Whether all of it lies in the dead zone. */
export function isNearZero({ x, y, z }: Vector): boolean {
  return deadZone(x) === 0 && deadZone(y) === 0 && deadZone(z) === 0;
}

/** The same point at another height, by default on the plane z = 0. */
export function flat({ x, y }: Pick<Vector, 'x' | 'y'>, z = 0): Vector {
  return { x, y, z };
}

/** A level vector, turned a quarter turn to the right. */
export function rightOf({ x, y }: Vector): Vector {
  return { x: y, y: -x, z: 0 };
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}
