import type { Grid } from './grid.js';

export interface PagesData {
  /** Tiles along the edge of a page. With 0 the world is unpaged: all of it is always loaded. */
  pageTiles: number;
  absent: Set<number>;
  /** Page → calls of `pump` that its load has sat out. */
  loading: Map<number, number>;
}

/** Which codes may be sculpted now. Residency affects no hash. */
export class Pages {
  private readonly pageOfTile: Uint32Array;
  private readonly pageCount: number;

  constructor(
    grid: Grid,
    private readonly data: PagesData,
  ) {
    const pages = grid.pages(data.pageTiles);
    this.pageCount = pages.length;
    this.pageOfTile = new Uint32Array(grid.tileCount);
    for (const [page, tiles] of pages.entries()) {
      for (const tile of tiles) this.pageOfTile[tile] = page;
    }
  }

  isLoaded(tile: number): boolean {
    return !this.data.absent.has(this.pageOfTile[tile]);
  }

  /** Whether all the tiles are loaded. Starts loading those that are not. */
  demand(tiles: readonly number[]): boolean {
    const missing = tiles.filter((tile) => !this.isLoaded(tile));
    for (const tile of missing) {
      const page = this.pageOfTile[tile];
      if (!this.data.loading.has(page)) this.data.loading.set(page, 0);
    }
    return missing.length === 0;
  }

  /** Finishes the loads that have sat out `delay` earlier calls. */
  pump(delay = 0): void {
    const { absent, loading } = this.data;
    for (const [page, waited] of loading) {
      if (waited < delay) {
        loading.set(page, waited + 1);
      } else {
        loading.delete(page);
        absent.delete(page);
      }
    }
  }

  evictAll(): void {
    if (this.data.pageTiles === 0) return;
    for (let page = 0; page < this.pageCount; page++) this.data.absent.add(page);
  }
}
