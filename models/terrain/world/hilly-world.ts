import seedrandom from 'seedrandom';
import { Grid, TILE_CELLS, type WorldSettings } from './grid.js';
import { TerrainWorld } from './terrain-world.js';

const HILL_SPACING_CELLS = 4;
const HILL_CODE_MAX = 400;

/** Random heights on a coarse lattice, blended in whole numbers so that every peer gets the same. */
export function hillyWorld(settings: WorldSettings, seed: number, pageTiles = 0): TerrainWorld {
  const grid = new Grid(settings);
  const random = seedrandom.alea(String(seed));
  const columns = grid.cellsX / HILL_SPACING_CELLS + 1;
  const rows = grid.cellsY / HILL_SPACING_CELLS + 1;
  const peaks = Array.from({ length: columns * rows }, () => Math.floor(random() * HILL_CODE_MAX));
  const blend = (from: number, to: number, cell: number): number =>
    from + Math.trunc(((to - from) * (cell % HILL_SPACING_CELLS)) / HILL_SPACING_CELLS);

  const codes = new Int16Array(grid.tileCount * TILE_CELLS);
  for (let y = 0; y < grid.cellsY; y++) {
    for (let x = 0; x < grid.cellsX; x++) {
      const peak =
        Math.floor(y / HILL_SPACING_CELLS) * columns + Math.floor(x / HILL_SPACING_CELLS);
      const near = blend(peaks[peak], peaks[peak + 1], x);
      const far = blend(peaks[peak + columns], peaks[peak + columns + 1], x);
      codes[grid.indexOf(x, y)] = blend(near, far, y);
    }
  }
  return TerrainWorld.create(settings, codes, pageTiles);
}
