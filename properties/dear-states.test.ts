// What passes within a few ticks, in a state that is too large to be read on each.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Dice } from '../harness/contract/dice.js';
import { generateScenario } from '../harness/generate/generate-scenario.js';
import { withExecutor } from '../harness/play/executor.js';
import { inProcess } from '../harness/run/testing/in-process.js';

/** @param forgets What a restore sets to 0. */
function failureOf(trial, forgets, command) {
  const loaded = inProcess({
    commands: { light: fc.nat(99) },
    create() {
      const world = { lit: 0, glow: 0, map: new Uint8Array(2 ** 22) };
      return {
        apply: ({ args }) => Object.assign(world, { lit: world.lit + 1, glow: args }),
        step: () => Object.assign(world, { glow: Math.max(0, world.glow - 1) }),
        state: () => world,
        hash: () => world.lit,
        snapshot: () => ({ ...world, [forgets]: 0 }),
        restore: (saved) => Object.assign(world, saved),
      };
    },
  });
  const match = { seed: 1, ticks: 200, commands: [] };
  const plain = generateScenario(loaded, { differences: [] }, new Dice(''), { match });
  const scenario = { ...plain, commands: [{ type: 'light', ...command }] };
  return withExecutor(loaded, 5000, async (executor) => {
    const options = { isolation: 'warm', skim: {} };
    return (await executor.play({ ...trial, scenario }, options)).failure;
  });
}

test.each([3, 4])('what a snapshot of tick %i loses is seen at the restore', async (tick) => {
  const plan = { from: 0, restores: [{ tick, peer: 1, into: 'new' }] };
  const trial = { property: 'snapshot-round-trip', plan };
  expect(await failureOf(trial, 'glow', { tick, args: 2 })).toMatchObject({ kind: 'desync', tick });
});

test.each([0, 1])('what a repair of peer %i leaves is seen at the deadline', async (faultyPeer) => {
  const trial = { property: 'repair-convergence', plan: { faultyPeer } };
  const failure = await failureOf(trial, 'glow', { tick: 1, args: 32, fault: 'missed' });
  expect(failure).toMatchObject({ kind: 'no-convergence' });
});
