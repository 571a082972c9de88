import { list, struct, u16, u32, type ValueOf } from '../bytes/codec.js';
import { type CellBounds, cellBounds, sortedTiles } from './grid.js';

const openStroke = struct({
  author: u16,
  stroke: u16,
  /** How many were applied, which is also the number of the next. */
  steps: u16,
  reach: cellBounds,
  tiles: list(u32),
});
export type OpenStroke = ValueOf<typeof openStroke>;
export const strokeList = list(openStroke);

export interface StrokeId {
  author: number;
  stroke: number;
}

/** Ascends by author, then by stroke. */
export function strokeKey({ author, stroke }: StrokeId): number {
  return author * 0x10000 + stroke;
}

/** The gestures that have begun and not ended. */
export class OpenStrokes {
  constructor(private readonly byKey: Map<number, OpenStroke>) {}

  get(id: StrokeId): OpenStroke | undefined {
    return this.byKey.get(strokeKey(id));
  }

  open(stroke: OpenStroke): void {
    this.byKey.set(strokeKey(stroke), stroke);
  }

  /** Counts one more step, which opens the stroke if it is the first. */
  extend(id: StrokeId, bounds: CellBounds, tiles: readonly number[]): void {
    const before = this.get(id) ?? { steps: 0, reach: bounds, tiles: [] };
    this.open({
      author: id.author,
      stroke: id.stroke,
      steps: before.steps + 1,
      reach: {
        minX: Math.min(before.reach.minX, bounds.minX),
        minY: Math.min(before.reach.minY, bounds.minY),
        maxX: Math.max(before.reach.maxX, bounds.maxX),
        maxY: Math.max(before.reach.maxY, bounds.maxY),
      },
      tiles: sortedTiles([...before.tiles, ...tiles]),
    });
  }

  /** Whether the stroke was open. */
  close(id: StrokeId): boolean {
    return this.byKey.delete(strokeKey(id));
  }

  /** In an order that does not depend on when each was opened. */
  sorted(): OpenStroke[] {
    return [...this.byKey.values()].sort((a, b) => strokeKey(a) - strokeKey(b));
  }
}
