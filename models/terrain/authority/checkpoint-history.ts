import {
  differingTiles,
  type RepairRecord,
  type RepairRequest,
  type TileVersion,
} from '../repair/repair.js';
import type { Feature } from '../world/feature-stack.js';
import type { TerrainWorld } from '../world/terrain-world.js';

export interface KeptCheckpoint {
  seq: number;
  features: readonly Feature[];
  /** The tiles that changed before the next checkpoint, as they were at this one. */
  overwritten: Map<number, TileVersion>;
}

export const KEPT_CHECKPOINTS_MAX = 256;

/** The world as of recent checkpoints. Tiles are copied on write, so keeping one copies nothing. */
export class CheckpointHistory {
  constructor(
    private readonly world: TerrainWorld,
    private readonly kept: KeptCheckpoint[],
  ) {
    const { ground } = world;
    ground.beforeChange = (tile) => {
      const overwritten = kept.at(-1)?.overwritten;
      if (!overwritten || overwritten.has(tile)) return;
      const codes = ground.tileBytes(tile).slice();
      overwritten.set(tile, { hash: ground.data.tileHashes[tile], codes });
    };
  }

  keep(seq: number): void {
    // From a hashed ground, every tile's next change is announced.
    this.world.ground.hash();
    this.kept.push({ seq, features: this.world.stack.data.features, overwritten: new Map() });
    if (this.kept.length > KEPT_CHECKPOINTS_MAX) this.kept.shift();
  }

  releaseUpTo(seq: number): void {
    while (this.kept.length > 0 && this.kept[0].seq <= seq) this.kept.shift();
  }

  /** Undefined if that checkpoint is not kept. */
  answer({ seq, tileHashes }: RepairRequest): RepairRecord | undefined {
    const index = this.kept.findIndex((checkpoint) => checkpoint.seq === seq);
    if (index < 0) return undefined;
    // Newest first, so that the copy nearest to the checkpoint wins.
    const since = this.kept.slice(index).reverse();
    const earlier = new Map(since.flatMap(({ overwritten }) => [...overwritten]));
    const tiles = differingTiles(this.world, tileHashes, earlier);
    return { seq, tiles, features: [...this.kept[index].features] };
  }
}
