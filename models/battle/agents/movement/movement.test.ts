import { expect, test } from 'vitest';
import { replace } from '../../core/rule.js';
import { isBlocked } from '../../core/surroundings.js';
import { startBattle } from '../../testing/start-battle.js';
import { fingerprintOf } from '../path-fingerprint.js';

/** Orders a lone agent from one point to another, and returns where it was on each tick. */
function trail(from, order, options = {}) {
  const rig = startBattle(options);
  const agent = rig.dummy(from);
  const places = [];
  rig.apply('moveTo', { agent: 'agent#1', ...order });
  rig.until(() => places.push(agent.FLocating.Location) && rig.reached.has('order-completed'));
  return places;
}

const widest = (places) => Math.max(...places.map(({ y }) => Math.abs(y)));

test('a path goes diagonally and then straight, where a direct order takes the line', () => {
  const yAtHalfWay = (via) => trail({}, { x: 12, y: 4, via }).find(({ x }) => x > 6).y;
  expect(yAtHalfWay('direct')).toBeCloseTo(2, 0);
  expect(yAtHalfWay(undefined)).toBeCloseTo(4, 0);
});

test('a path goes round what blocks the line', () => {
  const wall = (_, from, to) => Math.abs(from.y) < 1 && Math.abs(to.y) < 1 && from.x < 5;
  const features = [{ replaces: [replace(isBlocked, () => wall)] }];
  expect(widest(trail({}, { x: 10, y: 0 }))).toBe(0);
  expect(widest(trail({}, { x: 10, y: 0 }, { features }))).toBeGreaterThan(1.5);
});

test('a flow field bends the way for as long as it helps', () => {
  const order = { x: 6, y: 0, via: 'flowField' };
  const yAtHalfWay = (flowField) =>
    trail({ x: -6, y: -4, flowField }, order).find(({ x }) => x > 0).y;
  expect(yAtHalfWay('')).toBeCloseTo(-2, 0);
  expect(yAtHalfWay('eastward')).toBeCloseTo(-4, 0);
});

test('the fingerprint follows the path when it is planned, patched and cleared', () => {
  const rig = startBattle();
  const { FNavigating } = rig.dummy();
  const seen = [];
  for (const order of [{ x: 12 }, { x: 9 }, { x: 9, via: 'direct' }]) {
    rig.apply('moveTo', { agent: 'agent#1', y: 5, ...order });
    rig.step(4);
    expect(FNavigating.PathFingerprint).toBe(fingerprintOf(FNavigating.PathPoints));
    seen.push([FNavigating.PathPoints.at(-1)?.x, FNavigating.PathFingerprint !== 0]);
  }
  expect(seen).toEqual([
    [12, true],
    [9, true],
    [undefined, false],
  ]);
  expect(rig.reached).toContain('path-patched');
});

test('hashing does not refresh the fingerprint, and a restore recomputes it', () => {
  const rig = startBattle({ mode: 'specified' });
  const { FNavigating } = rig.dummy();
  rig.apply('moveTo', { agent: 'agent#1', x: 12, y: 5 });
  rig.step(4);
  const hash = rig.simulation.hash();
  const joiner = startBattle({ mode: 'specified' }).simulation;
  joiner.restore(rig.simulation.snapshot());
  expect(joiner.hash()).toBe(hash);

  FNavigating.PathPoints = [{ x: 1, y: 1, z: 0 }];
  expect(rig.simulation.hash()).toBe(hash);
  expect(() => joiner.restore(rig.simulation.snapshot())).toThrow(
    expect.objectContaining({ reason: 'hash' }),
  );
});

test('a fingerprint takes −0 and subnormals for 0', () => {
  expect(fingerprintOf([{ x: -0, y: 5e-324, z: 0 }])).toBe(fingerprintOf([{ x: 0, y: 0, z: 0 }]));
});

test('two agents on one spot part', () => {
  const rig = startBattle();
  const [first, second] = [rig.dummy(), rig.dummy()];
  rig.step(40);
  expect(second.FLocating.Location.x - first.FLocating.Location.x).toBeGreaterThan(0.95);
});

test('agents that meet keep to the right, and not at all without traffic rules', () => {
  const sideStep = (toggled) => {
    const rig = startBattle();
    const eastbound = rig.dummy({ x: -4, toggled });
    rig.dummy({ x: 4, toggled });
    rig.apply('moveTo', { agent: 'agent#1', x: 6, y: 0 });
    rig.apply('moveTo', { agent: 'agent#2', x: -6, y: 0 });
    rig.step(32);
    return eastbound.FLocating.Location.y;
  };
  expect(sideStep(['appear'])).toBeLessThan(-0.2);
  expect(sideStep(['appear', 'trafficRules'])).toBe(0);
});

test('an agent turns to face the way that it is steered', () => {
  const rig = startBattle();
  const agent = rig.dummy();
  rig.apply('steer', { agent: 'agent#1', x: 0, y: 12 });
  rig.step(40);
  expect(agent.FLocating.Location.y).toBeGreaterThan(1.5);
  expect(agent.FRotating.Direction.y).toBeCloseTo(1, 2);
});

test('a launched agent flies, falls and lands', () => {
  const rig = startBattle();
  const agent = rig.dummy();
  rig.apply('impulse', { agent: 'agent#1', x: 1, y: 0, z: 1, speed: 12 });
  rig.until(() => agent.FMoving.MoveState === 'launched');
  rig.until(() => agent.FMoving.MoveState === 'falling');
  expect(agent.FLocating.Location.z).toBeGreaterThan(0.5);
  rig.until(() => agent.FMoving.MoveState === 'idle');
  expect(agent.FLocating.Location.z).toBe(0);
});

test('a wasp climbs to its flying height', () => {
  const rig = startBattle();
  const agent = rig.dummy({ unit: 'wasp' });
  rig.step(10);
  expect(agent.FLocating.Location.z).toBe(1.5);
});

test('a montage holds an agent until it ends, and a looping one until a hit', () => {
  const rig = startBattle();
  const agent = rig.dummy();
  const isPlaying = () => agent.FAnimating.Level3State === 'montage';
  rig.apply('emote', { agent: 'agent#1', clip: 0 });
  expect(rig.until(() => !isPlaying())).toBeGreaterThan(10);

  rig.apply('emote', { agent: 'agent#1', clip: 0, looping: true });
  rig.step(40);
  rig.apply('steer', { agent: 'agent#1', x: 5, y: 0 });
  rig.step(10);
  expect(agent.FLocating.Location.x).toBe(0);
  rig.apply('hurt', { agent: 'agent#1', amount: 1 });
  expect(isPlaying()).toBe(false);
});
