import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { crumbs, depths, FSinking, fish } from './fixtures/pond.js';
import { answerRepair, applyRepair, requestRepair, takeSnapshot, worldState } from './index.js';
import { emptyPond, SPECIFIED, stockPond } from './testing/stock-pond.js';

function repair(damaged, healthy) {
  const answer = answerRepair(healthy, requestRepair(damaged));
  applyRepair(damaged, answer);
  return answer;
}

const anyOf = (world, index) => {
  const all = world.registry.layouts.slice(1).flatMap((layout) => world.entitiesOf(layout));
  return all[index % all.length] ?? world.spawn(fish);
};
const CHANGES = [
  (world) => world.spawn(fish),
  (world) => world.spawn(crumbs, [FSinking]),
  (world, index) => world.destroy(anyOf(world, index)),
  (world) => world.drawSeed(),
  (world, index) => world.part(depths).cells[index % 5]++,
  (world, index) => {
    const entity = anyOf(world, index);
    const { slots } = world.registry.layouts[entity.kindIndex];
    const free = slots.filter((slot) => slot.isOn(entity) && !/Stop/.test(slot.name));
    free[index % free.length].vary(entity, index);
  },
];

test('any two worlds are equal after one repair, and the healthy one is unchanged', () => {
  const history = fc.array(fc.tuple(fc.constantFrom(...CHANGES), fc.nat(999)));
  fc.assert(
    fc.property(history, history, (...histories) => {
      const [damaged, healthy] = histories.map((changes) => {
        const { world } = stockPond();
        for (const [change, index] of changes) change(world, index);
        return world;
      });
      const before = takeSnapshot(healthy, SPECIFIED);
      repair(damaged, healthy);
      expect(worldState(damaged)).toEqual(worldState(healthy));
      expect(takeSnapshot(healthy, SPECIFIED)).toEqual(before);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('only what differs travels, and the rest keeps its local state', () => {
  const [damaged, healthy] = [stockPond(), stockPond()];
  const idleBytes = repair(stockPond().world, healthy.world).length;
  const part = damaged.world.part(depths);
  damaged.carp.FSwimming.Mood = 'calm';
  damaged.pike.FSwimming.SpriteId = 7;
  const fishWords = healthy.world.registry.layoutOf(fish).savedWords.length;
  // One record, and one id to drop.
  expect(repair(damaged.world, healthy.world).length - idleBytes).toBe((fishWords + 1) * 4);
  expect(damaged.world.find(fish, 1).FSwimming.Mood).toBe('startled');
  expect(damaged.world.find(fish, 2).FSwimming.SpriteId).toBe(7);
  expect(damaged.world.part(depths)).toBe(part);
});

test('an answer to a request that is out of date is refused, and changes nothing', () => {
  const { world, carp } = stockPond();
  const answer = answerRepair(stockPond().world, requestRepair(world));
  carp.FSwimming.Speed = 9;
  const before = structuredClone(worldState(world));
  expect(() => applyRepair(world, answer)).toThrow(/repair was refused.*changed since its request/);
  expect(worldState(world)).toEqual(before);
});

test('a damaged request is refused', () => {
  const request = requestRepair(stockPond().world).slice(0, -4);
  expect(() => answerRepair(emptyPond(), request)).toThrow(/request was refused: it is cut short/);
});
