import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashBytes } from '../ecs/xxhash.js';
import { defineBattle } from './define-battle.js';
import { startBattle } from './testing/start-battle.js';

test('without tiny start values, no command holds a number near the subnormals', () => {
  const numbersIn = (value) =>
    typeof value === 'object' ? Object.values(value ?? {}).flatMap(numbersIn) : [value];
  const typesWithTinyValues = ({ commands }) =>
    Object.keys(commands).filter((type) =>
      numbersIn(fc.sample(commands[type], { seed: 1, numRuns: 200 })).some(
        (value) => typeof value === 'number' && value !== 0 && Math.abs(value) < 0.001,
      ),
    );
  expect(typesWithTinyValues(defineBattle())).toEqual(['spawn', 'impulse']);
  expect(typesWithTinyValues(defineBattle({ tinyStartValues: false }))).toEqual([]);
});

test("a snapshot from before obstacles' flags shared a byte opens whole, and is still checked", () => {
  const stored = readFileSync(new URL('fixtures/unpacked-flags.snapshot', import.meta.url));
  const [played, restored] = [1, 2].map((seed) => startBattle({ seed, mode: 'specified-fx' }));
  played.spawn();
  played.spawn({ team: 1, x: 4 });
  for (const [index, args] of [
    { shape: 'box', x: 9, y: 9, velocity: { x: 1, y: 0 }, bForceHybridFF: true },
    { shape: 'capsule', x: -9, y: 9, bIsCylinder: true },
    { shape: 'spline', x: -9, y: -9 },
  ].entries()) {
    played.apply('build', { id: `obstacle#${index + 1}`, ...args });
  }
  played.step(20);
  restored.simulation.restore(stored);
  for (const { step } of [played, restored]) step(20);
  expect(restored.simulation.state()).toEqual(played.simulation.state());

  // Another captured hash, under a checksum that fits.
  stored[28]++;
  stored.writeBigUInt64LE(hashBytes(stored.subarray(16)), 8);
  expect(() => restored.simulation.restore(stored)).toThrow("does not have the sender's hash");
});
