import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SpatialGrid } from './spatial-grid.js';

const metres = fc.integer({ min: -60, max: 60 }).map((halves) => halves / 2);
const place = fc.record({ x: metres, y: metres, z: fc.constant(0) });

test('finds what a scan finds, in the same order', () => {
  const places = fc.array(place, { maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(places, place, fc.nat(12), (items, center, reach) => {
      const isNear = ({ x, y }) =>
        Math.max(Math.abs(x - center.x), Math.abs(y - center.y)) <= reach;
      const grid = new SpatialGrid(items, (item) => item);
      expect(grid.around(center, reach)).toEqual(items.filter(isNear));
    }),
    { seed: 1 },
  );
});

test('copes with an endless reach, and with a centre that is not a number', () => {
  const items = Array.from({ length: 100 }, (_, x) => ({ x, y: 0, z: 0 }));
  const grid = new SpatialGrid(items, (item) => item);
  expect(grid.around(items[0], Number.POSITIVE_INFINITY)).toEqual(items);
  expect(grid.around({ x: Number.NaN, y: 0, z: 0 }, 4)).toEqual([]);
});
