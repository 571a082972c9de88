import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { crowd } from '../agents/crowd.js';
import { FEATURES } from '../features.js';
import { startBattle } from '../testing/start-battle.js';

const commands = FEATURES.flatMap((feature) => Object.entries(feature.commands ?? {})).flatMap(
  ([type, { args }]) =>
    fc.sample(args, { seed: 1, numRuns: 8 }).map((one) => ({ type, args: one })),
);

/** Whether a peer stays in step while the fields that `isPicked` are changed after every tick. */
function staysInStep(isPicked) {
  const features = [crowd(4)];
  const [meddled, twin] = [startBattle({ features }), startBattle({ features })];
  const touched = new Set();
  for (let tick = 0; tick < 80; tick++) {
    for (const { simulation } of [meddled, twin]) {
      commands.filter((_, index) => index % 8 === tick / 5).forEach(simulation.apply);
      simulation.step();
    }
    if (meddled.simulation.hash() !== twin.simulation.hash()) return { inStep: false, touched };
    for (const { layout, slot } of meddled.world.registry.slots.values()) {
      const isTemplate = layout.templateFragments.some(({ fragment }) =>
        slot.name.startsWith(`${fragment.name}.`),
      );
      if (slot.role !== 'excused' || !isPicked(isTemplate)) continue;
      for (const entity of meddled.world.entitiesOf(layout)) {
        slot.vary(entity, tick);
        touched.add(slot.name);
      }
    }
  }
  return { inStep: true, touched };
}

test("play reads no local field: not debug data, last tick's events and grids, caches or second flags", () => {
  const { inStep, touched } = staysInStep((isTemplate) => !isTemplate);
  expect(inStep).toBe(true);
  expect([...touched]).toEqual(
    expect.arrayContaining([
      'FAgentEventRT.Events',
      'FLootGridData.Traits',
      'FHostHierarchy.bResolvedThisTick',
      'FProjectileConfig_Final.ProjectileConfigDataAssetPtr',
      'FBoxObstacle.bStatic',
      'FSplineObstacle.bStatic',
    ]),
  );
});

test('play does read template data, which is why that may never change', () => {
  expect(staysInStep((isTemplate) => isTemplate).inStep).toBe(false);
});
