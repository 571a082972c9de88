import type { Edit } from '../authority/authority.js';
import { NO_MASK } from '../world/brush-mask.js';
import type { Feature } from '../world/feature-stack.js';

type EditOf<Kind extends Edit['kind']> = Extract<Edit, { kind: Kind }>;

/** By default well inside the first tile. */
export function step(changes: Partial<EditOf<'step'>> = {}): EditOf<'step'> {
  const dab = { brush: 'raise', xMm: 4000, yMm: 4000, radiusMm: 2500, strength: 500 } as const;
  return { kind: 'step', author: 0, stroke: 0, ...dab, level: 0, maskHash: NO_MASK, ...changes };
}

/** Well inside the third tile. */
export const FAR = { xMm: 20_000 };

export function patch(changes: Partial<EditOf<'patch'>> = {}): EditOf<'patch'> {
  return { kind: 'patch', author: 0, x: 3, y: 3, width: 2, codes: [7, 8, 9, 10], ...changes };
}

export function feature(id: number, changes: Partial<Feature> = {}): Feature {
  return { id, xMm: 4000, yMm: 4000, radiusMm: 500, isProtected: false, ...changes };
}

export function addFeature(id: number, changes: Partial<Feature> = {}): EditOf<'featureOps'> {
  return { kind: 'featureOps', ops: [{ kind: 'add', feature: feature(id, changes) }] };
}

export function removeFeature(id: number): EditOf<'featureOps'> {
  return { kind: 'featureOps', ops: [{ kind: 'remove', id }] };
}

export const MASK = Uint8Array.of(255, 0, 0, 255);
