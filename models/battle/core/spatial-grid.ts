import type { Vector } from '../../ecs/index.js';

const CELL_METRES = 4;
/** Up to this many items, looking at each is quicker than building cells. */
const SCANNED_MAX = 24;

function cellOf(metres: number): number {
  return Math.floor(metres / CELL_METRES);
}

/** Cells far apart may share a key, which costs time and never a result. */
function keyOf(column: number, row: number): number {
  return ((column & 0x7fff) << 15) | (row & 0x7fff);
}

/** Finds items by where they were when it was built. Get one through `battle.cached`. */
export class SpatialGrid<Item> {
  private readonly locations: Vector[];
  private readonly cells: Map<number, number[]> | undefined;

  constructor(
    private readonly items: readonly Item[],
    locationOf: (item: Item) => Vector,
  ) {
    this.locations = items.map(locationOf);
    if (items.length <= SCANNED_MAX) return;
    const cells = new Map<number, number[]>();
    this.locations.forEach(({ x, y }, index) => {
      const key = keyOf(cellOf(x), cellOf(y));
      const cell = cells.get(key);
      if (cell) cell.push(index);
      else cells.set(key, [index]);
    });
    this.cells = cells;
  }

  /** The items in the square that reaches this far from a point, in their given order. */
  around({ x, y }: Vector, reach: number): Item[] {
    const found: Item[] = [];
    const nearby = this.indexesAround(x, y, reach);
    const count = nearby?.length ?? this.locations.length;
    for (let at = 0; at < count; at++) {
      const index = nearby ? nearby[at] : at;
      const location = this.locations[index];
      if (Math.abs(location.x - x) <= reach && Math.abs(location.y - y) <= reach) {
        found.push(this.items[index]);
      }
    }
    return found;
  }

  /** Undefined where a scan is quicker. */
  private indexesAround(x: number, y: number, reach: number): Int32Array | undefined {
    if (!this.cells) return undefined;
    const [left, bottom] = [cellOf(x - reach), cellOf(y - reach)];
    const columns = cellOf(x + reach) - left + 1;
    const rows = cellOf(y + reach) - bottom + 1;
    if (!(columns * rows < this.locations.length)) return undefined;
    const indexes: number[] = [];
    for (let column = 0; column < columns; column++) {
      for (let row = 0; row < rows; row++) {
        const cell = this.cells.get(keyOf(left + column, bottom + row));
        if (cell) for (const index of cell) indexes.push(index);
      }
    }
    return new Int32Array(indexes).sort();
  }
}
