import { expect, test } from 'vitest';
import { shows } from './symptom.js';

const desyncAt = (...patterns) => ({
  kind: 'desync',
  differences: patterns.map((pattern) => ({ pattern })),
});
const HEALTH = { kind: 'desync', pattern: 'units.*.health', system: 'damage' };

test('a candidate is the same failure only while the same field differs', () => {
  expect(shows(desyncAt('units.*.x', 'units.*.health'), HEALTH)).toBe(true);
  expect(shows(desyncAt('units.*.x'), HEALTH)).toBe(false);
  expect(shows({ ...desyncAt('units.*.health'), kind: 'blind-spot' }, HEALTH)).toBe(false);
});

test('a crash is the same failure only in the same call', () => {
  const crashIn = (system) => ({ kind: 'crash', system, pattern: null, differences: [] });
  expect(shows(crashIn('apply:attack'), crashIn('apply:attack'))).toBe(true);
  expect(shows(crashIn('step'), crashIn('apply:attack'))).toBe(false);
});

test('two throws in one call are two failures', () => {
  const throwOn = (line) => ({
    kind: 'crash',
    system: 'step',
    thrownAt: { file: 'game.ts', line, column: 1 },
  });
  expect(shows(throwOn(7), throwOn(7))).toBe(true);
  expect(shows(throwOn(9), throwOn(7))).toBe(false);
});
