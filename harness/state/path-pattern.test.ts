import { expect, it } from 'vitest';
import { patternMatcher } from './path-pattern.js';

const match = patternMatcher(['units.*.glow', 'fx', 'fx.sparks']);

it.each([
  ['units.unit#3.glow', 'units.*.glow'],
  ['units.unit#3.glow.0', 'units.*.glow'],
  ['fx.sparks.2', 'fx'],
  ['units.unit#3', undefined],
  ['units.unit#3.hat.glow', undefined],
  ['fxSeed', undefined],
])('covers %s with %s', (path, pattern) => {
  expect(match(path.split('.'))).toBe(pattern);
});

it.each([
  [['units', 'v1.2', 'glow'], 'units.*.glow'],
  [['units', 'a.glow', 'health'], undefined],
  [['fx.seed'], undefined],
  [['fx.sparks', '2'], 'fx.sparks'],
])('takes a key with dots for one key in %o', (keys, pattern) => {
  expect(match(keys)).toBe(pattern);
});
