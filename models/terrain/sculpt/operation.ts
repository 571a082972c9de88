import type * as fc from 'fast-check';
import type { FloatArithmetic } from '../../../harness/contract/index.js';
import type { Circle } from '../world/grid.js';
import type { TerrainWorld } from '../world/terrain-world.js';
import type { CellChange } from './keep-out-guard.js';

/** A cell under an operation's circle, as it was before the operation. */
export interface Cell {
  readonly code: number;
  /** From the circle's centre. */
  readonly dxMm: number;
  readonly dyMm: number;
  readonly radiusMm: number;
  /** The codes to the west, east, south and north. At the world's edge, the cell's own. */
  readonly neighbours: readonly number[];
  /** This peer's floating-point unit. */
  readonly f32: FloatArithmetic;
}

/** An edit of a circle of ground. The log carries its name and settings, and every peer runs it. */
export interface Operation<Settings = unknown> {
  /** Generates JSON data. */
  readonly settings: fc.Arbitrary<Settings>;
  codeFor(cell: Cell, settings: Settings): number;
}

export type Operations = Readonly<Record<string, Operation>>;

/** An operation's generator of settings, with the code that it gives each cell. */
export function operation<Settings>(
  settings: fc.Arbitrary<Settings>,
  codeFor: (cell: Cell, settings: Settings) => number,
): Operation<Settings> {
  return { settings, codeFor };
}

export function cellsUnder(world: TerrainWorld, f32: FloatArithmetic, circle: Circle) {
  const { cellSizeMm, cellsX, cellsY } = world.grid;
  const { minX, minY, maxX, maxY } = world.grid.boundsAround(circle);
  const { radiusMm } = circle;
  const cells: (Cell & CellChange)[] = [];
  for (let y = minY; y <= maxY; y++) {
    for (let x = minX; x <= maxX; x++) {
      const [dxMm, dyMm] = [x * cellSizeMm - circle.xMm, y * cellSizeMm - circle.yMm];
      if (dxMm * dxMm + dyMm * dyMm >= radiusMm * radiusMm) continue;
      const neighbours = [
        world.codeAt(Math.max(x - 1, 0), y),
        world.codeAt(Math.min(x + 1, cellsX - 1), y),
        world.codeAt(x, Math.max(y - 1, 0)),
        world.codeAt(x, Math.min(y + 1, cellsY - 1)),
      ];
      cells.push({ x, y, code: world.codeAt(x, y), dxMm, dyMm, radiusMm, neighbours, f32 });
    }
  }
  return cells;
}
