import type { TerrainWorld } from '../world/terrain-world.js';

/** The code that a brush or patch wants for a cell. */
export interface CellChange {
  x: number;
  y: number;
  code: number;
}

/**
 * Makes the changes that are farther than the margin from every protected feature, and says
 * whether any was held back. This is why sculpt and feature records must keep their order.
 */
export function writeOutsideKeepOut(
  world: TerrainWorld,
  changes: readonly CellChange[],
  marginMm: number,
): { clipped: boolean } {
  const { cellSizeMm } = world.grid;
  const guarded = world.stack.data.features.filter((feature) => feature.isProtected);
  let clipped = false;
  for (const { x, y, code } of changes) {
    const isKeptOut = guarded.some(({ xMm, yMm, radiusMm }) => {
      const dxMm = x * cellSizeMm - xMm;
      const dyMm = y * cellSizeMm - yMm;
      const reachMm = radiusMm + marginMm;
      return dxMm * dxMm + dyMm * dyMm <= reachMm * reachMm;
    });
    if (isKeptOut) clipped = true;
    else world.setCode(x, y, code);
  }
  return { clipped };
}
