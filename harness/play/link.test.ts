import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Link } from './link.js';

test('a message is late by its delay, and never overtakes', () => {
  const link = new Link([4, 0]);
  link.post([1, 2, 6].map((tick) => ({ tick, bytes: Uint8Array.of(tick) })));
  expect(link.takeUntil(5)).toEqual([]);
  expect(link.takeUntil(7).map(({ tick, bytes }) => [bytes[0], tick])).toEqual([
    [1, 6],
    [2, 6],
    [6, 7],
  ]);
});

test('nothing that is sent within the horizon arrives within it', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(9)), fc.nat(30), (delays, now) => {
      const horizon = new Link(delays).horizonFrom(now);
      expect(horizon).toBeGreaterThan(now);
      for (let tick = now + 1; tick <= horizon; tick++) {
        const link = new Link(delays);
        link.post([{ tick, bytes: new Uint8Array() }]);
        expect(link.takeUntil(horizon)).toEqual([]);
      }
    }),
    { seed: 1 },
  );
});
