import { describe, expect, it } from 'vitest';
import { writeSave } from '../../terrain/save/save.js';
import { hillyWorld } from '../../terrain/world/hilly-world.js';
import { MODES } from '../core/modes.js';
import { digCrater, groundHeight } from '../core/surroundings.js';
import { loot } from '../loot/kinds.js';
import { startBattle } from '../testing/start-battle.js';
import { battlefield } from './battlefield.js';

/** 2 m high at the origin, and 1.687, 1, 0.312 and 0 m at each metre from there. */
const HILL = { x: 0, y: 0, brush: 'raise', radiusMm: 4000, strength: 2000 };

function startField(options) {
  const rig = startBattle(options);
  const { battle } = rig;
  return {
    ...rig,
    heightAt: (x, y = 0) => battle.rule(groundHeight)(battle, x, y),
    blast: (center, radius) =>
      battle.rule(digCrater)(battle, { x: 0, y: 0, z: 0, ...center }, radius),
  };
}

describe('the height of the ground', () => {
  it('is 0 until it is sculpted, and then blends between cells', () => {
    const { apply, heightAt } = startField();
    expect(heightAt(0)).toBe(0);
    apply('sculpt', HILL);
    expect([0, 2, 2.5, -2.5, 4].map((x) => heightAt(x))).toEqual([2, 1, 0.656, 0.656, 0]);
    expect(heightAt(0, 2.5)).toBe(0.656);
  });

  it("goes on at the edge's height, and is a number wherever it is asked for", () => {
    const { apply, heightAt } = startField();
    apply('sculpt', { ...HILL, x: 15 });
    expect([15, 99, Infinity, -Infinity, NaN].map((x) => heightAt(x))).toEqual([2, 2, 2, 0, 0]);
  });
});

describe('things on a hill', () => {
  function startOnHill() {
    const field = startField();
    field.apply('sculpt', HILL);
    return field;
  }

  it('an agent walks up it, and drops into a crater that opens under its feet', () => {
    const { dummy, apply, step, blast, heightAt } = startOnHill();
    const { FLocating } = dummy({ x: -6 });
    const clearance = () =>
      FLocating.Location.z - heightAt(FLocating.Location.x, FLocating.Location.y);
    apply('moveTo', { agent: 'agent#1', x: 0, y: 0 });
    step(100);
    const { z } = FLocating.Location;
    expect(z).toBeGreaterThan(1.5);
    expect(clearance()).toBeCloseTo(0);
    blast(FLocating.Location, 5);
    step(30);
    expect(FLocating.Location.z).toBeLessThan(z - 0.9);
    expect(clearance()).toBeCloseTo(0);
  });

  it('a coin comes to rest on it', () => {
    const { apply, until, world, heightAt } = startOnHill();
    apply('drop', { asset: 'coin', x: 0, y: 0 });
    until(() => world.all(loot).some(({ FLootParamsRT }) => FLootParamsRT.State === 'resting'));
    const { x, y, z } = world.all(loot)[0].FLocating.Location;
    expect(z).toBeGreaterThan(0.5);
    expect(z).toBe(heightAt(x, y));
  });

  it('a shell bursts on it, short of a target behind it', () => {
    const { dummy, apply, until, reached, heightAt } = startField();
    for (let layer = 0; layer < 8; layer++) apply('sculpt', { ...HILL, strength: 3000 });
    dummy({ x: 10 });
    const slope = () => heightAt(-2) + heightAt(-3) + heightAt(-4);
    const before = slope();
    apply('fire', { asset: 'shell', target: 'agent#1', x: -10, y: 0 });
    until(() => reached.has('crater-dug'));
    expect(slope()).toBeLessThan(before);
    expect(heightAt(10)).toBe(0);
  });
});

describe('a crater', () => {
  it('is shallower the farther the blast is from the surface', () => {
    const depths = [0, 1, -1, 2].map((z) => {
      const { blast, heightAt } = startField();
      blast({ z }, 2);
      return heightAt(0);
    });
    expect(depths).toEqual([-0.4, -0.2, -0.2, 0]);
  });

  it('is not dug by a blast off the field, or one without a real radius', () => {
    const { blast, simulation, reached } = startField();
    const before = simulation.hash();
    for (const x of [40, -Infinity]) blast({ x }, 3);
    for (const radius of [0, -1, 5e-324, NaN]) blast({}, radius);
    expect(simulation.hash()).toBe(before);
    expect(reached).not.toContain('crater-dug');
  });

  it('is the same on peers that disagree about subnormals and NaNs', () => {
    const [plain, hostile] = [{}, { ftz: true, daz: true, nanBits: true, libm: true }].map((fp) => {
      const { blast, simulation } = startField({ fp });
      blast({ x: -5e-324, y: 1e-310, z: NaN }, 2.7);
      return simulation.state().ground;
    });
    expect(hostile).toEqual(plain);
    expect(plain).not.toEqual(startField().simulation.state().ground);
  });
});

describe.each(Object.keys(MODES))('in the mode %s', (mode) => {
  it('the hash sees a dent of one millimetre', () => {
    const { simulation, heightAt } = startField({ mode });
    const before = simulation.hash();
    simulation.injectFault({ type: 'dentGround', args: { x: 3, y: 0 } });
    expect(heightAt(3)).toBe(-0.001);
    expect(simulation.hash()).not.toBe(before);
  });

  it("a snapshot brings its own ground, and none of the restoring peer's stays", () => {
    const [source, target] = [startField({ mode }), startField({ mode })];
    source.apply('sculpt', HILL);
    target.blast({ x: 9 }, 2);
    target.simulation.restore(source.simulation.snapshot());
    expect([target.heightAt(0), target.heightAt(9)]).toEqual([2, 0]);
    expect(target.simulation.hash()).toBe(source.simulation.hash());
  });
});

it('refuses the save of a terrain of another size', () => {
  const { bytes } = writeSave(hillyWorld({ tilesX: 2, tilesY: 8, cellSizeMm: 1000 }, 1), 0);
  expect(() => battlefield.load(bytes, { seed: 1 })).toThrow('4 × 4 tiles');
});
