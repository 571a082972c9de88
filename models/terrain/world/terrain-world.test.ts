import { describe, expect, it, vi } from 'vitest';
import { addFeature, feature, removeFeature, step } from '../testing/edits.js';
import { Pair, SETTINGS } from '../testing/pair.js';
import { FEATURES_MAX } from './feature-stack.js';
import { hillyWorld } from './hilly-world.js';
import { TerrainWorld } from './terrain-world.js';

const newWorld = (pageTiles) => hillyWorld(SETTINGS, 1, pageTiles);
const add = (id) => addFeature(id).ops[0];
const remove = (id) => removeFeature(id).ops[0];

describe('the feature stack', () => {
  it('adds, changes, moves and removes', () => {
    const { stack } = newWorld();
    const changed = feature(2, { radiusMm: 9 });
    stack.apply([add(1), add(2), add(3), { kind: 'change', feature: changed }]);
    stack.apply([{ kind: 'move', id: 3, toIndex: 0 }, remove(1)]);
    expect(stack.data).toEqual({ features: [feature(3), changed], nextId: 4 });
  });

  it.each([
    ['the id of a removed feature', [add(1), remove(1), add(1)], 'burnt-id'],
    ['an id that was skipped', [add(3), add(2)], 'burnt-id'],
    ['a move past the end', [add(1), { kind: 'move', id: 1, toIndex: 1 }], 'index-out-of-range'],
    [
      'one feature too many',
      Array.from(Array(FEATURES_MAX + 1), (_, n) => add(n + 1)),
      'stack-full',
    ],
  ])('refuses %s, and all of the record with it', (_, ops, reason) => {
    const world = newWorld();
    const opIndex = ops.length - 1;
    expect(world.applyFeatureOps(ops)).toEqual({ accepted: false, reason, opIndex });
    expect(world.data).toEqual(newWorld().data);
  });
});

describe('hashes', () => {
  it('tell content, and nothing of history or paging', () => {
    const [edited, paged] = [newWorld(), newWorld(2)];
    edited.syncHash();
    edited.setCode(1, 1, 5);
    edited.syncHash();
    edited.setCode(1, 1, paged.codeAt(1, 1));
    paged.pages.evictAll();
    expect([edited.syncHash(), edited.stateHash()]).toEqual([paged.syncHash(), paged.stateHash()]);
  });

  it('notice two tiles being swapped', () => {
    const world = newWorld();
    const [before, first] = [world.syncHash(), world.ground.tileBytes(0).slice()];
    world.ground.setTile(0, world.ground.tileBytes(1));
    world.ground.setTile(1, first);
    expect(world.syncHash()).not.toBe(before);
  });

  it('have the id counter and the settings in the state hash only', () => {
    const [plain, burnt] = [newWorld(), newWorld()];
    burnt.applyFeatureOps([add(1), remove(1)]);
    const finer = TerrainWorld.create({ ...SETTINGS, cellSizeMm: 500 }, plain.ground.data.codes);
    const worlds = [plain, burnt, finer];
    expect(new Set(worlds.map((world) => world.syncHash())).size).toBe(1);
    expect(new Set(worlds.map((world) => world.stateHash())).size).toBe(3);
  });

  it('read only the tiles that changed since the last checkpoint', () => {
    const pair = new Pair(0, { ...SETTINGS, tilesX: 32, tilesY: 32 });
    pair.play('checkpoint');
    pair.play(step({ xMm: 8000 }));
    const reads = [pair.authority, pair.replica].map(({ world }) =>
      vi.spyOn(world.ground, 'tileBytes'),
    );
    pair.play('checkpoint');
    for (const read of reads) expect(read.mock.calls.flat()).toEqual([0, 1]);
  });
});

describe('pages', () => {
  it('load on demand, whole, and after their delay', () => {
    const world = newWorld(2);
    const loaded = () => [0, 1, 2, 3, 4, 5].filter((tile) => world.pages.isLoaded(tile));
    world.pages.evictAll();
    expect(world.pages.demand([4])).toBe(false);
    world.pages.pump(1);
    expect(loaded()).toEqual([]);
    world.pages.pump(1);
    expect(loaded()).toEqual([0, 1, 3, 4]);
    expect(() => world.codeAt(16, 0)).toThrow('(16, 0) is not loaded');
  });
});
