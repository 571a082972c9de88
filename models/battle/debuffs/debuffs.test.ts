import { expect, test } from 'vitest';
import { startBattle } from '../testing/start-battle.js';
import { debuffs } from './kind.js';

function afflicted(blows, settings = {}) {
  const rig = startBattle();
  const agent = rig.dummy(settings);
  for (const blow of blows) rig.apply('hurt', { agent: 'agent#1', amount: 0, ...blow });
  rig.step();
  return { rig, agent };
}

const slow = (type, Strength) => ({ type, SlowParams: { Strength, Seconds: 1 } });
const burn = { TemporalDmgParams: { Damage: 50, Segments: 3, Interval: 0.5 } };

test('the strongest slow of a type counts, and types multiply', () => {
  const { agent } = afflicted([slow('ice', 0.25), slow('ice', 0.5), slow('poison', 0.5)]);
  expect(agent.FDebuffing.CombinedSlowMult).toBe(0.25);
  expect(agent.FAvoiding.MaxSpeed).toBe(1);
});

test('a slow wears off', () => {
  const { rig, agent } = afflicted([slow('ice', 0.5)]);
  expect(rig.until(() => agent.FDebuffing.CombinedSlowMult === 1)).toBeGreaterThan(17);
  expect(agent.FDebuffing.SlowCausers).toEqual([]);
  expect(rig.world.all(debuffs)).toEqual([]);
});

test('an agent bears four slows at most', () => {
  const { rig } = afflicted(Array(6).fill(slow('ice', 0.5)));
  expect(rig.world.all(debuffs)).toHaveLength(4);
});

test('damage over time comes in segments that add up to the whole', () => {
  const { rig, agent } = afflicted([burn]);
  const healths = new Set();
  rig.until(() => healths.add(Math.round(agent.FHealth.Current)) && !rig.world.all(debuffs).length);
  expect([...healths]).toEqual([100, 83, 67, 50]);
});

test('debuffs end with their victim', () => {
  const { rig } = afflicted([burn, slow('ice', 0.5)], { toggled: ['appear', 'death'] });
  rig.apply('hurt', { agent: 'agent#1', amount: 200 });
  rig.step(3);
  expect(rig.world.all(debuffs)).toEqual([]);
});

test('an agent with debuffs switched off gets none', () => {
  const { rig } = afflicted([burn, slow('ice', 0.5)], { toggled: ['appear', 'debuff'] });
  expect(rig.world.all(debuffs)).toEqual([]);
});
