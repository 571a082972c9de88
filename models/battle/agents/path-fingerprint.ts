import type { Vector } from '../../ecs/index.js';

const MILLIMETRES = 1000;

export function mixInto(hash: number, value: number): number {
  return Math.imul(hash ^ value, 0x0100_0193) + 1;
}

/**
 * Stands in the hash for a path, since a list cannot be hashed. It is 0 for an empty one. Whole
 * millimetres make −0 and subnormals count as 0, as the hash's own fold does.
 */
export function fingerprintOf(path: readonly Vector[]): number {
  let hash = 0;
  for (const { x, y } of path) hash = mixInto(mixInto(hash, x * MILLIMETRES), y * MILLIMETRES);
  return hash | 0;
}
