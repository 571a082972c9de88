import { expect, test } from 'vitest';
import { replace } from '../../core/rule.js';
import { startBattle } from '../../testing/start-battle.js';
import { claimLoot, findLoot, locateLoot } from '../loot-rules.js';

const doing = (agent, behavior) => () => agent.FBehaving.ActiveBehavior === behavior;
const metresTo = ({ FLocating: { Location } }, x, y) => Math.hypot(Location.x - x, Location.y - y);
const IMMORTAL = ['appear', 'lockHealth'];

test('an agent cannot be hurt until it has appeared', () => {
  const rig = startBattle();
  const agent = rig.spawn();
  rig.apply('hurt', { agent: 'agent#1', amount: 50 });
  expect(agent.FHealth.Current).toBe(100);
  expect(rig.until(() => !agent.FAppearingTag)).toBeGreaterThan(4);
  rig.apply('hurt', { agent: 'agent#1', amount: 50 });
  expect(agent.FHealth.Current).toBe(54);
});

test('an idle agent patrols round its origin, and rests between legs', () => {
  const rig = startBattle();
  const agent = rig.spawn({ x: 5, y: 5 });
  rig.until(doing(agent, 'patrol'));
  rig.until(doing(agent, 'idle'));
  expect(metresTo(agent, 5, 5)).toBeGreaterThan(1.5);
  expect(metresTo(agent, 5, 5)).toBeLessThan(3.5);
});

test('a wounded agent sleeps itself well, and a hit wakes it', () => {
  const rig = startBattle();
  const agent = rig.spawn({ toggled: ['appear'] });
  rig.apply('hurt', { agent: 'agent#1', amount: 80 });
  rig.until(doing(agent, 'sleep'));
  rig.apply('hurt', { agent: 'agent#1', amount: 5 });
  rig.step(2);
  expect(agent.FBehaving.ActiveBehavior).toBe('idle');
  rig.until(() => agent.FHealth.Current === 100);
});

test('enemies chase and fight until one dies, and the other is paid', () => {
  const rig = startBattle();
  const winner = rig.spawn();
  const { id } = rig.spawn({ team: 1, x: 5, y: 2, health: 30 });
  rig.until(doing(winner, 'chase'));
  rig.until(doing(winner, 'attack'));
  rig.until(() => !rig.world.findAny(id));
  expect(winner.FStatistics).toMatchObject({ TotalKills: 1, TotalScore: 10, TotalDamage: 30 });
});

test("an escort's kills count for its leader", () => {
  const rig = startBattle();
  const leader = rig.dummy({ escort: true });
  const victim = rig.dummy({ team: 1, x: 9 });
  rig.apply('hurt', { agent: 'agent#2', amount: 200 });
  victim.FDying.Instigator = leader.id + 1;
  rig.until(() => !victim.alive);
  expect(leader.FStatistics.TotalKills).toBe(1);
});

test.each([
  ['the nearest enemy', {}, 2],
  ['one with a priority trait, however far', { Priority: 32 }, 3],
  ['only what its query allows', { All: 4 }, 4],
  ['a hidden one, if its query has no flag against that', { Flags: 0 }, 1],
])('tracing picks %s', (_, traceQuery, metres) => {
  const rig = startBattle();
  const seeker = rig.spawn({ toggled: ['appear', 'move'], traceQuery });
  rig.dummy({ team: 1, x: 1, toggled: ['appear', 'hidden', 'move'] });
  rig.dummy({ team: 1, x: 2 });
  rig.dummy({ team: 1, x: 3, unit: 'archer' });
  rig.dummy({ team: 2, x: 4 });
  rig.until(() => seeker.FTracing.TraceResult);
  expect(seeker.FTracing.LastKnownTargetLocation.x).toBeCloseTo(metres, 0);
});

test('an agent that changes team turns on its old friends', () => {
  const rig = startBattle();
  const friend = rig.dummy({ x: 2 });
  rig.spawn();
  rig.step(20);
  expect(friend.FHealth.Current).toBe(100);
  rig.apply('configure', { agent: 'agent#2', team: 1 });
  rig.until(() => friend.FHealth.Current < 100);
});

test('an agent that changes unit keeps its share of health', () => {
  const rig = startBattle();
  const agent = rig.dummy();
  rig.apply('hurt', { agent: 'agent#1', amount: 50 });
  rig.apply('configure', { agent: 'agent#1', unit: 'brute' });
  rig.step();
  expect(agent.FHealth).toMatchObject({ Current: 80, Maximum: 160 });
});

test.each([
  ['trace', 'chase'],
  ['chase', 'chase'],
  ['attack', 'attack'],
  ['patrol', 'patrol'],
])('with %s switched off, an agent does not %s', (name, behavior) => {
  const happens = (toggled) => {
    const rig = startBattle();
    rig.spawn({ toggled });
    rig.dummy({ team: 1, x: 4, health: 1 });
    rig.step(200);
    return rig.reached.has(`behavior-${behavior}`);
  };
  expect([happens([]), happens([name])]).toEqual([true, false]);
});

test('an agent goes to an ally who is fighting out of its sight', () => {
  const rig = startBattle();
  const helper = rig.spawn({ x: -10 });
  const ally = rig.spawn({ toggled: IMMORTAL });
  rig.dummy({ team: 1, x: 1, toggled: IMMORTAL });
  rig.until(doing(helper, 'reinforce'));
  expect(helper.FReinforcing.CurrentReinforceTarget).toBe(ally.id);
  rig.until(doing(helper, 'chase'));
});

test('an agent that has strayed goes home, and is healed there', () => {
  const rig = startBattle();
  const agent = rig.spawn({ x: 8, patrolOrigin: { x: 0, y: 0 }, toggled: ['appear', 'sleep'] });
  rig.apply('hurt', { agent: 'agent#1', amount: 50 });
  rig.until(doing(agent, 'return'));
  rig.until(() => agent.FHealth.Current === 100);
  expect(metresTo(agent, 0, 0)).toBeLessThan(1);
});

test('an agent that cannot get home makes its home where it stands', () => {
  const rig = startBattle();
  const agent = rig.spawn({ x: 8, patrolOrigin: { x: 0, y: 0 }, toggled: ['move'] });
  rig.until(() => agent.FPatrol.Origin.x === 8);
  expect(agent.FBehaving.ActiveBehavior).not.toBe('return');
});

test('an agent walks to loot and claims it', () => {
  const claims = [];
  const replaces = [
    replace(findLoot, () => () => (claims.length === 0 ? [77] : [])),
    replace(locateLoot, () => () => ({ x: 5, y: 0, z: 0 })),
    replace(claimLoot, () => (_, agent, id) => claims.push([id, metresTo(agent, 5, 0) < 1.5])),
  ];
  const rig = startBattle({ features: [{ replaces }] });
  rig.spawn();
  rig.until(() => claims.length > 0);
  expect(claims[0]).toEqual([77, true]);
});

test.each([
  ['stops to fight', {}, true],
  ['walks on if the order is locked', { locked: true }, false],
])('an agent under orders %s, and then arrives', (_, order, fights) => {
  const rig = startBattle();
  const agent = rig.spawn({ toggled: ['appear'] });
  const enemy = rig.dummy({ team: 1, x: 5, y: 1, health: 20 });
  rig.apply('moveTo', { agent: 'agent#1', x: 12, y: 0, ...order });
  rig.until(() => rig.reached.has('order-completed'));
  expect(!enemy.alive || enemy.FDyingTag).toBe(fights);
  expect(metresTo(agent, 12, 0)).toBeLessThan(1);
});

test('an order to attack holds for a friend out of sight, unless a hit may interrupt it', () => {
  const pursues = (order) => {
    const rig = startBattle();
    const agent = rig.dummy();
    rig.dummy({ x: 12 });
    rig.apply('attack', { agent: 'agent#1', target: 'agent#2', ...order });
    rig.apply('hurt', { agent: 'agent#1', amount: 1 });
    rig.step(80);
    return metresTo(agent, 12, 0) < 2;
  };
  expect([pursues({}), pursues({ interruptible: true })]).toEqual([true, false]);
});

test('a body is marked for one tick before it goes, and at once without a death sequence', () => {
  const ticksToMark = (toggled) => {
    const rig = startBattle();
    const agent = rig.dummy({ toggled });
    rig.apply('hurt', { agent: 'agent#1', amount: 200 });
    const ticks = rig.until(() => agent.FDestroyingTag);
    expect(rig.until(() => !agent.alive)).toBe(1);
    return ticks;
  };
  expect(ticksToMark(['appear'])).toBeGreaterThan(15);
  expect(ticksToMark(['appear', 'death'])).toBe(1);
});
