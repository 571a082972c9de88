import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { crumbs, fish } from './fixtures/pond.js';
import { worldState } from './index.js';
import { emptyPond, stockPond } from './testing/stock-pond.js';
import { FWorldCore } from './world-core.js';

test('a handle finds only a live entity of the wanted kind, and ids are never reused', () => {
  const { world, carp } = stockPond();
  expect([1, 3, 5, 0].map((id) => world.find(fish, id))).toEqual([
    carp,
    undefined,
    undefined,
    undefined,
  ]);
  expect(world.spawn(fish).id).toBe(6);
});

test('a counter that was set back skips the ids in use, and entities stay in order of id', () => {
  const { world, carp } = stockPond();
  world.destroy(carp);
  world.globals.set(FWorldCore, { NextUniqueID: 0 });
  world.spawn(fish);
  world.spawn(fish);
  expect(world.all(fish).map(({ id }) => id)).toEqual([1, 2, 5]);
});

test("the world's stream is Alea's", () => {
  const [world, alea] = [emptyPond(7), seedrandom.alea('7')];
  for (let draw = 0; draw < 1000; draw++) expect(world.drawSeed()).toBe(alea.int32());
});

test('a loop that is under way meets a destroyed entity, whose record is kept for the tick', () => {
  const { world, pike } = stockPond();
  const school = world.all(fish);
  world.destroy(pike);
  expect(world.spawn(fish)).not.toBe(pike);
  expect(school.slice(0, 2).map(({ alive }) => alive)).toEqual([true, false]);
});

test('a record that is used again has nothing left of its last life', () => {
  const fresh = emptyPond();
  fresh.spawn(fish);
  const { world, carp } = stockPond();
  world.dispose();
  const next = emptyPond();
  expect(next.spawn(fish)).toBe(carp);
  expect(worldState(next)).toEqual(worldState(fresh));
});

test('state names the variant that an entity has, and keeps a float at its width', () => {
  expect(worldState(stockPond().world)[crumbs.name][3]).toEqual({
    FFloating: { Drift: Float32Array.of(2) },
    variants: 'FFloating',
  });
});

test('a handle finds nothing in a slot that has changed hands, and finds an entity that came later', () => {
  const { world, carp, pike } = stockPond();
  const leader = () => world.follow(fish, carp.FSwimming, 'Leader');
  carp.FSwimming.Leader = pike.id;
  expect(leader()).toBe(pike);
  world.destroy(pike);
  const heir = world.spawn(fish);
  expect([heir.localSlot, leader()]).toEqual([pike.localSlot, undefined]);
  carp.FSwimming.Leader = heir.id + 1;
  expect(world.spawn(fish)).toBe(leader());
  expect(() => world.follow(fish, carp.FSwimming, 'Stream')).toThrow('Stream is not a handle');
});
