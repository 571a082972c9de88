import { expect, test } from 'vitest';
import { bugKey, looksLike } from './failure.js';

const desyncAt = (...patterns) => ({ kind: 'desync', patterns });
const HEALTH = { kind: 'desync', pattern: 'units.*.health', differences: [], callSites: [] };
const onLine = (line) => ({ file: 'game.ts', line, column: 1 });

test('a failure looks like another only while the same field differs', () => {
  expect(looksLike(desyncAt('units.*.x', 'units.*.health'), HEALTH)).toBe(true);
  expect(looksLike(desyncAt('units.*.x'), HEALTH)).toBe(false);
  expect(looksLike({ ...desyncAt('units.*.health'), kind: 'blind-spot' }, HEALTH)).toBe(false);
});

test('a crash is known by the line that threw, or else by its call', () => {
  const crash = (system, thrownAt?) => ({ kind: 'crash', system, thrownAt });
  expect(looksLike(crash('apply:attack'), crash('apply:attack'))).toBe(true);
  expect(looksLike(crash('step'), crash('apply:attack'))).toBe(false);
  expect(looksLike(crash('step', onLine(7)), crash('apply:attack', onLine(7)))).toBe(true);
  expect(looksLike(crash('step', onLine(9)), crash('step', onLine(7)))).toBe(false);
});

test('two causes on one field are two bugs', () => {
  const keys = [
    HEALTH,
    { ...HEALTH, differences: ['clock'] },
    { ...HEALTH, differences: ['clock'], callSites: [onLine(3)] },
    { ...HEALTH, differences: ['clock'], callSites: [onLine(4)] },
  ].map(bugKey);
  expect(new Set(keys).size).toBe(4);
  expect(bugKey({ ...HEALTH, tick: 9, path: 'units.b.health' })).toBe(keys[0]);
});
