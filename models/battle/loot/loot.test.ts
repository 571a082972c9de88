import { describe, expect, it } from 'vitest';
import { claimLoot, findLoot } from '../agents/loot-rules.js';
import { startBattle } from '../testing/start-battle.js';
import { loot } from './kinds.js';

function start() {
  const rig = startBattle();
  function drop(asset, args) {
    rig.apply('drop', { asset, x: 0, y: 0, ...args });
    rig.step();
    return rig.world.all(loot).findLast((one) => one.FLootParamsRT.State === 'spawning');
  }
  function lay(asset, args) {
    const piece = drop(asset, args);
    rig.until(() => piece.FLootParamsRT.CollectDelayTimeLeft === 0);
    return piece;
  }
  function seenBy(agent) {
    rig.battle.dropCaches();
    return rig.battle.rule(findLoot)(rig.battle, agent, 6);
  }
  return { ...rig, drop, lay, seenBy };
}

describe('new loot', () => {
  it('bounces and settles on the ground, if it is ballistic', () => {
    const { drop, until } = start();
    const coin = drop('coin');
    const toss = coin.FLootMoving_Ballistic;
    until(() => coin.FLocating.Location.z === 0);
    expect(toss.Velocity.z).toBeGreaterThan(0);
    until(() => toss.bHasSettled);
    expect([coin.FLocating.Location.z, coin.FLootParamsRT.State]).toEqual([0, 'resting']);
  });

  it('glides to its place, if it is interpolated', () => {
    const { drop, until } = start();
    const gem = drop('gem', { x: 4, FromPoint: { x: -3, y: 0, z: 2 } });
    expect(gem.FLocating.Location.x).toBeLessThan(2);
    until(() => gem.FLootParamsRT.State === 'resting');
    expect(gem.FLocating.Location).toEqual({ x: 4, y: 0, z: 0 });
  });

  it("takes on its spawner's velocity when asked to", () => {
    const [plain, inheriting] = [{}, { InheritFromSpawner: true }].map((args) => {
      const { drop, dummy } = start();
      dummy({ skid: 20 });
      return drop('coin', { owner: 'agent#1', ...args }).FLootMoving_Ballistic.Velocity.x;
    });
    expect(inheriting).toBeLessThan(plain - 1);
  });

  it('falls from an agent that dies', () => {
    const { apply, dummy, step, world } = start();
    const { id } = dummy({ x: 5 });
    apply('hurt', { agent: 'agent#1', amount: 200 });
    step();
    const [coin] = world.all(loot);
    expect(coin.FLootParamsRT.Spawner).toBe(id);
    expect(coin.FLocating.Location.x).toBeCloseTo(5, 0);
  });
});

describe('resting loot', () => {
  it('drifts along its flow field', () => {
    const { lay, step } = start();
    const gem = lay('gem', { FlowFieldSoftPtr: 'eastward' });
    const { x } = gem.FLocating.Location;
    step(20);
    expect(gem.FLocating.Location.x - x).toBeCloseTo(1);
  });

  it('expires, and leaves its slot to the next of its kind', () => {
    const { drop, lay, step, until } = start();
    const gem = lay('gem', { Multipliers: { Score: 3, LifeSpan: 0.25 } });
    expect(until(() => gem.FLootParamsRT.State === 'pooled')).toBeLessThan(10);
    step(2);
    expect(drop('gem').id).toBe(gem.id);
    expect(gem.FLootParams.ScoreValue).toBe(5);
  });

  it('is found nearest first, after any that has priority', () => {
    const { dummy, lay, seenBy } = start();
    const [far, near] = [lay('chest', { x: 4 }), lay('gem', { x: 2 })];
    const agent = dummy();
    expect(seenBy(agent)).toEqual([near.id, far.id]);
    agent.FGather.LootQuery = { ...agent.FGather.LootQuery, Priority: 64 };
    expect(seenBy(agent)).toEqual([far.id, near.id]);
    agent.FGather.LootQuery = { ...agent.FGather.LootQuery, None: 64 };
    expect(seenBy(agent)).toEqual([near.id]);
  });

  it('is hidden from the agent that dropped it', () => {
    const { dummy, lay, seenBy } = start();
    const owner = dummy();
    const { id } = lay('gem', { x: 3, owner: 'agent#1' });
    expect([seenBy(owner), seenBy(dummy())]).toEqual([[], [id]]);
  });
});

describe('gathering', () => {
  it('adds to the score of the agent that fetches it', () => {
    const { drop, spawn, until } = start();
    const { FStatistics } = spawn();
    drop('chest', { x: 3, Multipliers: { Score: 3, LifeSpan: 1 } });
    until(() => FStatistics.TotalScore > 0);
    expect(FStatistics.TotalScore).toBe(60);
  });

  function contest(scores) {
    const rig = start();
    const rivals = [rig.dummy({ team: 1, x: 1 }), rig.dummy({ team: 0, x: -3 })];
    const gem = rig.drop('gem');
    for (const [index, score] of scores.entries()) rivals[index].FStatistics.TotalScore = score;
    rig.until(() => gem.FLootGridData.Traits !== 0);
    return { ...rig, gem, state: gem.FLootParamsRT, rivals };
  }

  it.each([
    ['the lower score', [0, 1], 0],
    ['the first name by code unit', [0, 0], 1],
  ])('earmarks contested loot for %s', (_, scores, winner) => {
    const { state, rivals } = contest(scores);
    expect(state.Collector).toBe(rivals[winner].id);
  });

  it('keeps earmarked loot from the others until the delay has run out', () => {
    const { gem, rivals, seenBy, step } = contest([0, 1]);
    expect(rivals.map(seenBy)).toEqual([[gem.id], []]);
    step(20);
    expect(rivals.map(seenBy)).toEqual([[gem.id], [gem.id]]);
  });

  it('frees loot whose collector dies before it arrives', () => {
    const { apply, battle, gem, rivals, state, step } = contest([0, 1]);
    battle.rule(claimLoot)(battle, rivals[0], gem.id);
    expect(state.State).toBe('gathering');
    apply('hurt', { agent: 'agent#1', amount: 200 });
    step();
    expect([state.State, state.Collector]).toEqual(['resting', 0]);
  });

  it('indexes loot again on the tick after a restore', () => {
    const { gem, simulation, step, world } = contest([0, 0]);
    const { id } = gem;
    const { Traits } = gem.FLootGridData;
    simulation.restore(simulation.snapshot());
    expect(world.find(loot, id).FLootGridData.Traits).toBe(0);
    step();
    expect(world.find(loot, id).FLootGridData.Traits).toBe(Traits);
  });
});
