import { expect, test } from 'vitest';
import { Pairer } from './compare.js';

const timeline = (...positions) => positions.map((position, tick) => ({ tick, position }));
const ticksOf = (pairs) => [...pairs].map((pair) => pair.map(({ tick }) => tick).join());

test('each tick is paired once, also when one peer is ahead', () => {
  const pairer = new Pairer('tick');
  expect(ticksOf(pairer.newPairs([timeline(0), timeline(0, 0, 0)]))).toEqual(['0,0']);
  expect(ticksOf(pairer.newPairs([timeline(0, 0, 0), timeline(0, 0, 0)]))).toEqual(['1,1', '2,2']);
});

test('a peer that lags is paired at the positions that both have been at', () => {
  const pairs = new Pairer('position').newPairs([
    timeline(0, 2, 3, 4),
    timeline(undefined, 0, 1, 2),
  ]);
  expect(ticksOf(pairs)).toEqual(['0,1', '1,3']);
});
