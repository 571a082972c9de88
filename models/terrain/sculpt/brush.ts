import type { FloatArithmetic } from '../../../harness/contract/index.js';
import { type BrushMask, maskEdge } from '../world/brush-mask.js';
import type { Circle } from '../world/grid.js';
import type { TerrainWorld } from '../world/terrain-world.js';
import type { CellChange } from './keep-out-guard.js';

export const BRUSHES = ['raise', 'lower', 'smooth', 'flatten'] as const;

/** One application of a brush. */
export interface Dab extends Circle {
  brush: (typeof BRUSHES)[number];
  /** The most that it moves a code, which it does at the centre. */
  strength: number;
  /** The code that `flatten` moves towards. */
  level: number;
}

/** What a dab would do. It reads the ground as it was before, so the order of cells is free. */
export function brushChanges(
  world: TerrainWorld,
  f32: FloatArithmetic,
  dab: Dab,
  mask?: BrushMask,
): CellChange[] {
  const { cellSizeMm } = world.grid;
  const { minX, minY, maxX, maxY } = world.grid.boundsAround(dab);
  // As in an engine, floats are metres from the corner of the world.
  const metres = (lengthMm: number): number => f32.div(f32.round(lengthMm), 1000);
  const [centerX, centerY, radius] = [dab.xMm, dab.yMm, dab.radiusMm].map(metres);
  const changes: CellChange[] = [];
  for (let y = minY; y <= maxY; y++) {
    for (let x = minX; x <= maxX; x++) {
      const dxMm = x * cellSizeMm - dab.xMm;
      const dyMm = y * cellSizeMm - dab.yMm;
      // Decided in whole numbers, so that no rounding lets a brush reach past its bounds.
      if (dxMm * dxMm + dyMm * dyMm >= dab.radiusMm * dab.radiusMm) continue;
      const dx = f32.sub(metres(x * cellSizeMm), centerX);
      const dy = f32.sub(metres(y * cellSizeMm), centerY);
      let weight = falloff(f32, dx, dy, radius);
      if (mask) weight = f32.mul(weight, f32.div(sample(mask, dxMm, dyMm, dab.radiusMm), 255));
      const amount = Math.floor(f32.mul(weight, dab.strength));
      const code = world.codeAt(x, y);
      const change = Math.max(-amount, Math.min(amount, targetOf(world, dab, x, y) - code));
      if (change !== 0) changes.push({ x, y, code: code + change });
    }
  }
  return changes;
}

/** Smoothstep. It needs no maths library and stays far above the subnormals. */
function falloff(f32: FloatArithmetic, dx: number, dy: number, radius: number): number {
  const distance = f32.sqrt(f32.mulAdd(dx, dx, f32.mul(dy, dy)));
  const nearness = f32.sub(1, f32.div(distance, radius));
  return f32.mul(f32.mul(nearness, nearness), f32.mulAdd(-2, nearness, 3));
}

/** The mask is stretched over the square around the brush. */
function sample(mask: BrushMask, dxMm: number, dyMm: number, radiusMm: number): number {
  const edge = maskEdge(mask);
  const column = Math.floor(((dxMm + radiusMm) * edge) / (2 * radiusMm));
  const row = Math.floor(((dyMm + radiusMm) * edge) / (2 * radiusMm));
  return mask[row * edge + column];
}

function targetOf(world: TerrainWorld, dab: Dab, x: number, y: number): number {
  switch (dab.brush) {
    case 'raise':
      return Number.POSITIVE_INFINITY;
    case 'lower':
      return Number.NEGATIVE_INFINITY;
    case 'flatten':
      return dab.level;
    case 'smooth': {
      const { cellsX, cellsY } = world.grid;
      const across =
        world.codeAt(Math.max(x - 1, 0), y) + world.codeAt(Math.min(x + 1, cellsX - 1), y);
      const along =
        world.codeAt(x, Math.max(y - 1, 0)) + world.codeAt(x, Math.min(y + 1, cellsY - 1));
      return Math.floor((across + along) / 4);
    }
  }
}
