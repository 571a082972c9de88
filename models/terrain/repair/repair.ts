import { blob, list, struct, u32, u64, type ValueOf } from '../bytes/codec.js';
import { featureList } from '../world/feature-stack.js';
import { TILE_BYTES } from '../world/grid.js';
import type { TerrainWorld } from '../world/terrain-world.js';

/** A checkpoint holds one hash for all tiles, so the replica sends its own to be compared. */
export const repairRequest = struct({ seq: u32, tileHashes: list(u64) });
export type RepairRequest = ValueOf<typeof repairRequest>;

/** The tiles that differed and the whole stack, as of the checkpoint at `seq`. */
export const repairRecord = struct({
  seq: u32,
  tiles: list(struct({ tile: u32, codes: blob })),
  features: featureList,
});
export type RepairRecord = ValueOf<typeof repairRecord>;

export interface TileVersion {
  hash: bigint;
  codes: Uint8Array;
}

/** The tiles of a world that are not as `tileHashes` has them. `earlier` overrides the world's. */
export function differingTiles(
  world: TerrainWorld,
  tileHashes: readonly bigint[],
  earlier: ReadonlyMap<number, TileVersion> = new Map(),
): RepairRecord['tiles'] {
  const { ground } = world;
  return [...ground.tileHashes()].flatMap((current, tile) => {
    const { hash, codes } = earlier.get(tile) ?? { hash: current, codes: ground.tileBytes(tile) };
    return hash === tileHashes[tile] ? [] : [{ tile, codes: codes.slice() }];
  });
}

export function fitsWorld(world: TerrainWorld, { tiles }: RepairRecord): boolean {
  return tiles.every(
    ({ tile, codes }) => tile < world.grid.tileCount && codes.length === TILE_BYTES,
  );
}

/** Overwrites the tiles, loaded or not, and the stack. */
export function mendWorld(world: TerrainWorld, { tiles, features }: RepairRecord): void {
  const { stack } = world;
  const before = { features: stack.data.features, hash: stack.hash() };
  for (const { tile, codes } of tiles) world.ground.setTile(tile, codes);
  stack.data.features = features;
  const footprints = stack.hash() === before.hash ? [] : [...before.features, ...features];
  world.publish([...tiles.map(({ tile }) => tile), ...world.grid.tilesUnder(footprints)]);
}
