import { expect, test } from 'vitest';
import { samplePaths } from './sample-paths.js';

const stateWith = (value) => ({
  fog: new Uint8Array(100_000).fill(value),
  glow: [value, value],
  health: value,
});

test('each pattern that covers a difference gives one path', () => {
  expect(samplePaths(stateWith(0), stateWith(1), ['fog', 'glow.*', 'other'], false)).toEqual({
    hashed: ['health'],
    unhashed: ['fog.0', 'glow.0'],
  });
});

test('a grid that the hash should cover gives a few paths', () => {
  expect(samplePaths(stateWith(0), stateWith(1), [], false).hashed).toHaveLength(8);
});
