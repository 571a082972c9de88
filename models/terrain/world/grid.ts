import { struct, u16, u32, type ValueOf } from '../bytes/codec.js';

/** Cells along the edge of a tile. */
export const TILE_EDGE = 8;
export const TILE_CELLS = TILE_EDGE * TILE_EDGE;
export const TILE_BYTES = TILE_CELLS * Int16Array.BYTES_PER_ELEMENT;

export const worldSettings = struct({ tilesX: u16, tilesY: u16, cellSizeMm: u16 });
export type WorldSettings = ValueOf<typeof worldSettings>;

/** A rectangle of cells, both ends included. */
export const cellBounds = struct({ minX: u32, minY: u32, maxX: u32, maxY: u32 });
export type CellBounds = ValueOf<typeof cellBounds>;

export interface Circle {
  xMm: number;
  yMm: number;
  radiusMm: number;
}

/** Where cells, tiles and pages lie. Cell (x, y) is the point (x, y) × `cellSizeMm`. */
export class Grid {
  readonly cellsX: number;
  readonly cellsY: number;
  readonly tileCount: number;
  readonly cellSizeMm: number;

  constructor(readonly settings: WorldSettings) {
    this.cellsX = settings.tilesX * TILE_EDGE;
    this.cellsY = settings.tilesY * TILE_EDGE;
    this.tileCount = settings.tilesX * settings.tilesY;
    this.cellSizeMm = settings.cellSizeMm;
  }

  tileOf(x: number, y: number): number {
    return Math.floor(y / TILE_EDGE) * this.settings.tilesX + Math.floor(x / TILE_EDGE);
  }

  /** The cell's place among all codes, which are stored tile by tile and then row by row. */
  indexOf(x: number, y: number): number {
    return this.tileOf(x, y) * TILE_CELLS + (y % TILE_EDGE) * TILE_EDGE + (x % TILE_EDGE);
  }

  containsPoint({ xMm, yMm }: Circle): boolean {
    return xMm < this.cellsX * this.cellSizeMm && yMm < this.cellsY * this.cellSizeMm;
  }

  /** The cells under a circle and their neighbours, as far as they are in the world. */
  boundsAround({ xMm, yMm, radiusMm }: Circle): CellBounds {
    const { cellSizeMm } = this;
    return {
      minX: Math.max(0, Math.floor((xMm - radiusMm) / cellSizeMm)),
      minY: Math.max(0, Math.floor((yMm - radiusMm) / cellSizeMm)),
      maxX: Math.min(this.cellsX - 1, Math.ceil((xMm + radiusMm) / cellSizeMm)),
      maxY: Math.min(this.cellsY - 1, Math.ceil((yMm + radiusMm) / cellSizeMm)),
    };
  }

  /** In ascending order. */
  tilesIn({ minX, minY, maxX, maxY }: CellBounds): number[] {
    const tiles: number[] = [];
    for (let y = minY - (minY % TILE_EDGE); y <= maxY; y += TILE_EDGE) {
      for (let x = minX - (minX % TILE_EDGE); x <= maxX; x += TILE_EDGE) {
        tiles.push(this.tileOf(x, y));
      }
    }
    return tiles;
  }

  tilesUnder(circles: readonly Circle[]): number[] {
    return circles.flatMap((circle) => this.tilesIn(this.boundsAround(circle)));
  }

  /** The tiles of each page, row by row. With `pageTiles` 0 the world is one page. */
  pages(pageTiles: number): number[][] {
    const edge = pageTiles === 0 ? Math.max(this.cellsX, this.cellsY) : pageTiles * TILE_EDGE;
    const pages: number[][] = [];
    for (let minY = 0; minY < this.cellsY; minY += edge) {
      for (let minX = 0; minX < this.cellsX; minX += edge) {
        const maxX = Math.min(minX + edge, this.cellsX) - 1;
        const maxY = Math.min(minY + edge, this.cellsY) - 1;
        pages.push(this.tilesIn({ minX, minY, maxX, maxY }));
      }
    }
    return pages;
  }
}

export function sortedTiles(tiles: Iterable<number>): number[] {
  return [...new Set(tiles)].sort((a, b) => a - b);
}
