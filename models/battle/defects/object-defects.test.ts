// Each defect changes its own situation, which plays alike on both peers of the sound battle.
import { afterEach, describe, expect, it, vi } from 'vitest';
import { loot } from '../loot/kinds.js';
import { startBattle } from '../testing/start-battle.js';
import { dirtyPoolSlot } from './dirty-pool-slot.js';
import { localeOrder } from './locale-order.js';
import { powOperator } from './pow-operator.js';
import { renderInHash } from './render-in-hash.js';

afterEach(() => vi.restoreAllMocks());

describe('pow-operator', () => {
  it("differs from the sound falloff only in the last bits of a blast's throw", () => {
    const throwsWith = (features) =>
      Array.from({ length: 40 }, (_, index) => {
        const { apply, dummy, step } = startBattle({ features });
        const victim = dummy({ x: (index + 1) / 50 });
        apply('fire', { asset: 'mine', target: 'agent#1', x: 0, y: 0 });
        step();
        return victim.FMoving.LaunchVelSum.x;
      });
    const [sound, planted] = [throwsWith(undefined), throwsWith([powOperator])];
    expect(planted).not.toEqual(sound);
    expect(planted).toEqual(sound.map((speed) => expect.closeTo(speed, 12)));
  });
});

describe('locale-order', () => {
  function collectorIn(locale, features) {
    const { compare } = new Intl.Collator(locale);
    vi.spyOn(String.prototype, 'localeCompare').mockImplementation(function (other) {
      return compare(this, other);
    });
    const { apply, dummy, until, world } = startBattle({ features });
    dummy({ team: 0, x: 2 });
    dummy({ team: 1, x: -2 });
    apply('drop', { asset: 'gem', x: 0, y: 0 });
    until(() => world.all(loot)[0]?.FLootParamsRT.Collector);
    return world.all(loot)[0].FLootParamsRT.Collector;
  }

  it('gives contested loot to another player in Sweden', () => {
    expect(collectorIn('sv')).toBe(collectorIn('en'));
    expect(collectorIn('sv', [localeOrder])).not.toBe(collectorIn('en', [localeOrder]));
  });
});

describe('render-in-hash', () => {
  function isHashMovedByFrame(features) {
    const { apply, dummy, simulation, step } = startBattle({ features, mode: 'specified-fx' });
    dummy();
    apply('hurt', { agent: 'agent#1', amount: 5 });
    step();
    const before = simulation.hash();
    simulation.frame(1 / 60);
    return simulation.hash() !== before;
  }

  it('lets a frame change the hash while an effect plays', () => {
    expect([isHashMovedByFrame(), isHashMovedByFrame([renderInHash])]).toEqual([false, true]);
  });
});

describe('dirty-pool-slot', () => {
  function hashAfterTwoShots(features, restoresBetween) {
    const { apply, dummy, simulation, step } = startBattle({ features });
    dummy({ x: 3 });
    apply('fire', { asset: 'bolt', target: 'agent#1', x: 0, y: 0, again: 1.5 });
    step(20);
    if (restoresBetween) simulation.restore(simulation.snapshot());
    step(30);
    return simulation.hash();
  }

  it('makes a restore matter once a projectile is reused', () => {
    expect(hashAfterTwoShots(undefined, true)).toBe(hashAfterTwoShots(undefined, false));
    expect(hashAfterTwoShots([dirtyPoolSlot], true)).not.toBe(
      hashAfterTwoShots([dirtyPoolSlot], false),
    );
  });
});
