import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { hashBytes } from '../bytes/hash-bytes.js';
import { busyAuthority } from '../testing/busy-authority.js';
import { changedBytes, truncations, verdictOf, verdictsOf } from '../testing/damage.js';
import { feature } from '../testing/edits.js';
import { TILE_BYTES } from '../world/grid.js';
import { loadSave, writeSave } from './save.js';

const { world } = busyAuthority();
const save = writeSave(world, 2);

/** Changes the save and mends its trailer, as a faulty writer would. */
function rewritten(change) {
  const bytes = Buffer.from(save.bytes);
  change(bytes);
  bytes.writeBigUInt64LE(hashBytes(bytes.subarray(0, -8)), bytes.length - 8);
  return bytes;
}

describe('a save', () => {
  it('of version 1 opens, and is written again byte for byte', () => {
    const stored = readFileSync(new URL('../fixtures/version-1.save', import.meta.url));
    const loaded = loadSave(stored).world;
    expect(loaded.stack.data).toEqual({ features: [feature(1, { isProtected: true })], nextId: 3 });
    expect([loaded.codeAt(10, 3), loaded.codeAt(11, 4)]).toEqual([7, 10]);
    expect(writeSave(loaded, 2).bytes).toEqual(new Uint8Array(stored));
  });

  it('has its codes in page order', () => {
    const tiles = [0, 1, 3, 4, 2, 5].flatMap((tile) => [...world.ground.tileBytes(tile)]);
    expect([...save.bytes.subarray(save.codeAreaOffset, -8)]).toEqual(tiles);
    expect(save.codeAreaSize).toBe(6 * TILE_BYTES);
  });

  it('holds the same world in any order, under another file hash', () => {
    const unpaged = writeSave(world, 0);
    expect(unpaged.fileHash).not.toBe(save.fileHash);
    for (const { bytes } of [save, unpaged]) {
      expect(loadSave(bytes).world.stateHash()).toBe(world.stateHash());
    }
  });

  it('is refused if it is cut short at any byte, or goes on', () => {
    expect(verdictsOf(truncations(save.bytes), loadSave)).toEqual(['truncated']);
    expect(verdictOf(() => loadSave(Uint8Array.of(...save.bytes, 0)))).toBe('trailing-bytes');
  });

  it('is refused if any byte is changed', () => {
    expect(verdictsOf(changedBytes(save.bytes), loadSave)).toEqual([
      'file-hash-mismatch',
      'malformed',
      'trailing-bytes',
      'truncated',
      'unsupported-version',
      'wrong-magic',
    ]);
  });

  it.each([
    ['four billion tiles', (bytes) => bytes.writeUInt32LE(2 ** 32 - 1, 38), 'truncated'],
    ['a world larger than its tiles', (bytes) => bytes.fill(0xff, 6, 10), 'malformed'],
    ['cells of no size', (bytes) => bytes.writeUInt16LE(0, 10), 'malformed'],
    ['a next id that is in use', (bytes) => bytes.writeUInt32LE(1, 13), 'malformed'],
    ['another page order', (bytes) => bytes.writeUInt8(1, 12), 'tile-hash-mismatch'],
  ])('is refused if it claims %s under a good trailer', (_, change, reason) => {
    expect(verdictOf(() => loadSave(rewritten(change)))).toBe(reason);
  });
});
