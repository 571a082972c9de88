import { expect, test } from 'vitest';
import { samplePaths } from './sample-paths.js';

const stateWith = (value) => ({
  fog: new Uint8Array(100_000).fill(value),
  glow: [value, value],
  health: value,
});

test('each pattern that covers a difference is named once', () => {
  expect(samplePaths(stateWith(0), stateWith(1), ['fog', 'glow.*', 'other'], false)).toEqual({
    hashed: ['health'],
    unhashed: ['fog', 'glow.*'],
  });
});

test('a grid that the hash should cover gives a few paths', () => {
  expect(samplePaths(stateWith(0), stateWith(1), [], false).hashed).toHaveLength(8);
});

test('a key with dots is neither hidden by a pattern nor left out of it', () => {
  const state = (value) => ({ 'fx.seed': value, units: new Map([[0.5, { glow: value }]]) });
  expect(samplePaths(state(0), state(1), ['fx', 'units.*.glow'], false)).toEqual({
    hashed: ['fx.seed'],
    unhashed: ['units.*.glow'],
  });
});
