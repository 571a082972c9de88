import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { crowd } from '../agents/crowd.js';
import { agents } from '../agents/kind.js';
import { digCrater } from '../core/surroundings.js';
import { faultsFeature } from '../faults/feature.js';
import { startBattle } from '../testing/start-battle.js';

function repair(damaged, healthy) {
  const request = damaged.simulation.repairRequest();
  const response = healthy.simulation.repairResponse(structuredClone(request));
  damaged.simulation.applyRepair(structuredClone(response));
  return { request, response };
}

/** Two peers in the thick of one fight. */
function twins(mode = 'full', count = 6, ticks = 40) {
  const features = [crowd(count)];
  return [0, 1].map(() => {
    const rig = startBattle({ mode, features });
    rig.step(ticks);
    return rig;
  });
}

describe.each(Object.entries(faultsFeature.faults))('the fault %s', (type, { args }) => {
  test('changes the state, and one repair undoes it for good', () => {
    const [damaged, healthy] = twins();
    for (const values of fc.sample(args, { seed: 1, numRuns: 10 })) {
      damaged.simulation.injectFault({ type, args: values });
      expect(damaged.simulation.hash()).not.toBe(healthy.simulation.hash());
      for (const rig of [damaged, healthy]) rig.step(3);
      expect(repair(damaged, healthy).response).toHaveProperty('differences');
      for (const rig of [damaged, healthy]) rig.step(11);
      expect(damaged.simulation.hash()).toBe(healthy.simulation.hash());
    }
    expect(damaged.simulation.state()).toEqual(healthy.simulation.state());
  });
});

test("a repair also mends what the mode's hash cannot see, and the ground", () => {
  const [damaged, healthy] = twins('specified');
  damaged.world.all(agents)[0].FHealth.Current--;
  expect(damaged.simulation.hash()).toBe(healthy.simulation.hash());
  damaged.battle.rule(digCrater)(damaged.battle, { x: 0, y: 0, z: 0 }, 3);
  expect(damaged.simulation.hash()).not.toBe(healthy.simulation.hash());
  repair(damaged, healthy);
  expect(damaged.simulation.state()).toEqual(healthy.simulation.state());
});

test('a second repair in a row is a rejoin, and a checkpoint that holds ends the row', () => {
  const [damaged, healthy] = twins();
  const repairAfter = (ticks) => {
    for (const rig of [damaged, healthy]) rig.step(ticks);
    damaged.world.drawSeed();
    const { response } = repair(damaged, healthy);
    expect(damaged.simulation.hash()).toBe(healthy.simulation.hash());
    return 'snapshot' in response ? 'rejoin' : 'repair';
  };
  expect([0, 10, 10, 20, 10].map(repairAfter)).toEqual([
    'repair',
    'rejoin',
    'repair',
    'repair',
    'rejoin',
  ]);
});

test("repairing 1 entity of 1,000 sends under 5% of a snapshot's bytes, both ways together", () => {
  const [damaged, healthy] = twins('full', 1000, 0);
  damaged.world.all(agents)[500].FHealth.Current--;
  const { request, response } = repair(damaged, healthy);
  expect(damaged.simulation.hash()).toBe(healthy.simulation.hash());
  const sent = request.hashes.length + response.differences.length;
  expect(sent / healthy.simulation.snapshot().length).toBeLessThan(0.05);
});
