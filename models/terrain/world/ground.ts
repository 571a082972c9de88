import { bytesOf, hashBytes } from '../bytes/hash-bytes.js';
import { TILE_BYTES, TILE_CELLS } from './grid.js';

export interface GroundData {
  codes: Int16Array;
  /** Out of date for the tiles in `changed`, as is `hashSum`. */
  tileHashes: BigUint64Array;
  hashSum: bigint;
  changed: Set<number>;
}

/**
 * The height codes and their hash. That is a sum of tile hashes, so bringing it up to date costs
 * as much as the tiles that changed, whatever the size of the world.
 */
export class Ground {
  /** Told of a tile before it first changes after being hashed. */
  beforeChange: ((tile: number) => void) | undefined;
  private readonly bytes: Uint8Array;

  constructor(readonly data: GroundData) {
    this.bytes = bytesOf(data.codes);
  }

  static dataFor(codes: Int16Array): GroundData {
    const tileHashes = new BigUint64Array(codes.length / TILE_CELLS);
    return { codes, tileHashes, hashSum: 0n, changed: new Set(tileHashes.keys()) };
  }

  setCode(index: number, code: number): void {
    const clamped = Math.max(-0x8000, Math.min(0x7fff, code));
    if (this.data.codes[index] === clamped) return;
    this.markChanged(Math.floor(index / TILE_CELLS));
    this.data.codes[index] = clamped;
  }

  /** A live view. */
  tileBytes(tile: number): Uint8Array {
    return this.bytes.subarray(tile * TILE_BYTES, (tile + 1) * TILE_BYTES);
  }

  setTile(tile: number, bytes: Uint8Array): void {
    this.markChanged(tile);
    this.tileBytes(tile).set(bytes);
  }

  tileHashes(): BigUint64Array {
    this.hash();
    return this.data.tileHashes;
  }

  hash(): bigint {
    const { data } = this;
    if (data.changed.size === 0) return data.hashSum;
    for (const tile of data.changed) {
      // Seeded with its place, or the sum would not notice two tiles being swapped.
      const hash = hashBytes(this.tileBytes(tile), BigInt(tile));
      data.hashSum = BigInt.asUintN(64, data.hashSum - data.tileHashes[tile] + hash);
      data.tileHashes[tile] = hash;
    }
    data.changed.clear();
    return data.hashSum;
  }

  private markChanged(tile: number): void {
    if (this.data.changed.has(tile)) return;
    this.beforeChange?.(tile);
    this.data.changed.add(tile);
  }
}
