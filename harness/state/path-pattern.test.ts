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
  expect(match(path)).toBe(pattern);
});
