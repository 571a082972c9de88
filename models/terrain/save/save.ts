import { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { list, struct, u8, u32, u64 } from '../bytes/codec.js';
import { hashBytes } from '../bytes/hash-bytes.js';
import { Refusal } from '../bytes/refusal.js';
import { signature } from '../bytes/signature.js';
import { FEATURES_MAX, type Feature, featureList } from '../world/feature-stack.js';
import { TILE_BYTES, TILE_CELLS, worldSettings } from '../world/grid.js';
import { TerrainWorld } from '../world/terrain-world.js';

const saveSignature = signature('terrain save', 'LTSV', 1);

const saveHeader = struct({
  settings: worldSettings,
  pageTiles: u8,
  nextFeatureId: u32,
  features: featureList,
  tileHashes: list(u64),
});

/** A save, and where its parts lie. All that is not in the code area is the load set. */
export interface Save {
  bytes: Uint8Array;
  fileHash: bigint;
  codeAreaOffset: number;
  codeAreaSize: number;
  /** The page edge by which the codes are ordered. */
  pageTiles: number;
}

export function writeSave(world: TerrainWorld, pageTiles: number): Save {
  const { settings, stack } = world.data;
  const writer = new ByteWriter();
  saveSignature.write(writer);
  saveHeader.write(writer, {
    settings,
    pageTiles,
    nextFeatureId: stack.nextId,
    features: [...stack.features],
    tileHashes: [...world.ground.tileHashes()],
  });
  const codeAreaOffset = writer.length;
  for (const tile of world.grid.pages(pageTiles).flat()) writer.put(world.ground.tileBytes(tile));
  const codeAreaSize = writer.length - codeAreaOffset;
  const fileHash = hashBytes(writer.finish());
  u64.write(writer, fileHash);
  return { bytes: writer.finish(), fileHash, codeAreaOffset, codeAreaSize, pageTiles };
}

/**
 * Builds a new world, or throws a `Refusal`. With a `worldPageTiles` other than 0 the world is
 * paged, and opens with no page loaded.
 */
export function loadSave(
  bytes: Uint8Array,
  worldPageTiles = 0,
): { world: TerrainWorld; save: Save } {
  const reader = new ByteReader(bytes);
  saveSignature.read(reader);
  const { settings, pageTiles, nextFeatureId, features, tileHashes } = saveHeader.read(reader);
  const codeAreaOffset = reader.offset;
  const codeArea = new ByteReader(reader.take(tileHashes.length * TILE_BYTES));
  const trailerOffset = reader.offset;
  const fileHash = u64.read(reader);
  reader.expectEnd();
  if (hashBytes(bytes.subarray(0, trailerOffset)) !== fileHash) {
    throw new Refusal('file-hash-mismatch', 'the save does not match the hash in its trailer');
  }

  const { tilesX, tilesY, cellSizeMm } = settings;
  if (tilesX * tilesY * cellSizeMm === 0 || tilesX * tilesY !== tileHashes.length) {
    const claim = `${tilesX} × ${tilesY} tiles with cells of ${cellSizeMm} mm`;
    throw new Refusal('malformed', `the save claims ${claim}, and holds ${tileHashes.length}`);
  }
  checkFeatures(features, nextFeatureId);

  const codes = new Int16Array(tileHashes.length * TILE_CELLS);
  const world = TerrainWorld.create(settings, codes, worldPageTiles);
  Object.assign(world.stack.data, { features, nextId: nextFeatureId });
  for (const tile of world.grid.pages(pageTiles).flat()) {
    world.ground.setTile(tile, codeArea.take(TILE_BYTES));
  }
  const damaged = world.ground.tileHashes().findIndex((hash, tile) => hash !== tileHashes[tile]);
  if (damaged >= 0) {
    throw new Refusal('tile-hash-mismatch', `tile ${damaged} does not match its listed hash`);
  }
  world.pages.evictAll();
  const codeAreaSize = trailerOffset - codeAreaOffset;
  return { world, save: { bytes, fileHash, codeAreaOffset, codeAreaSize, pageTiles } };
}

function checkFeatures(features: readonly Feature[], nextId: number): void {
  const ids = new Set(features.map(({ id }) => id).filter((id) => id < nextId));
  if (ids.size < features.length || ids.size > FEATURES_MAX) {
    const rule = `at most ${FEATURES_MAX} features, with distinct ids below ${nextId}`;
    throw new Refusal('malformed', `the stack must have ${rule}`);
  }
}
