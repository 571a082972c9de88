import { describe, expect, it } from 'vitest';
import { groundHeight } from '../core/surroundings.js';
import { effects } from '../fx/kinds.js';
import { startBattle } from '../testing/start-battle.js';
import { PROJECTILE_ASSET_NAMES } from './fragments.js';
import { projectileHosts, projectiles } from './kinds.js';
import { isFlying } from './projectile.js';

function start(options) {
  const rig = startBattle(options);
  const target = rig.dummy({ x: 6, health: 200 });
  function fire(asset, args) {
    rig.apply('fire', { asset, target: 'agent#1', x: 0, y: 0, ...args });
    return rig.world.all(projectiles).findLast((one) => !one.FProjectileParamsRT.bBornFired);
  }
  function finish() {
    rig.step();
    rig.until(() => !rig.world.all(projectiles).some(isFlying));
  }
  function shoot(asset, args) {
    const projectile = fire(asset, args);
    finish();
    return projectile;
  }
  return { ...rig, target, fire, finish, shoot };
}

const lost = ({ FHealth }) => FHealth.Maximum - FHealth.Current;
const steady = { CritProbability: 0 };

describe('flight', () => {
  it.each(PROJECTILE_ASSET_NAMES.filter((name) => name !== 'mine'))(
    'takes the %s to its target',
    (asset) => {
      const { shoot, target } = start();
      shoot(asset);
      expect(lost(target)).toBeGreaterThan(0);
    },
  );

  it('leaves a mine where it is until someone comes', () => {
    const { fire, step, target } = start();
    const mine = fire('mine');
    step(10);
    expect([mine.FLocating.Location.x, lost(target)]).toEqual([0, 0]);
    target.FLocating.Location = { x: 0.5, y: 0, z: 0 };
    step();
    expect(lost(target)).toBeGreaterThan(0);
  });

  it('carries a static projectile along with its host', () => {
    const { fire, step, target } = start();
    const mine = fire('mine', { onto: 0, x: 3 });
    step();
    target.FLocating.Location = { x: 0, y: 0, z: 0 };
    step();
    expect(mine.FLocating.Location.x).toBeCloseTo(3);
  });

  it.each([
    ['arrow', true],
    ['dart', true],
    ['bolt', false],
  ])('has the %s follow a target that steps aside: %s', (asset, hits) => {
    const { fire, finish, step, target } = start();
    fire(asset);
    step(2);
    target.FLocating.Location = { x: 6, y: 3, z: 0 };
    finish();
    expect(lost(target) > 0).toBe(hits);
  });

  it('leads a moving target with a ballistic shot', () => {
    const { fire, step, target } = start();
    target.FMoving.CurrentVelocity = { x: 0, y: 4, z: 0 };
    const bolt = fire('bolt');
    step();
    expect(bolt.FProjectileMoving_Ballistic.ToPoint.y).toBeCloseTo(2, 0);
  });

  it('brings a dart round to a target right behind it', () => {
    const { shoot, target } = start();
    shoot('dart', { x: 10, ToPoint: { x: 0, y: 0, z: 0.1 } });
    expect(lost(target)).toBeGreaterThan(0);
  });

  it('depends on age, and not on the time of birth', () => {
    const [early, late] = [0, 40].map((ticks) => {
      const { fire, step } = start();
      step(ticks);
      const bolt = fire('bolt');
      step(5);
      return bolt.FLocating.Location;
    });
    expect(late.x).toBeCloseTo(early.x, 9);
    expect(late.z).toBeCloseTo(early.z, 9);
  });

  it('ends at an obstacle, unless the query leaves that kind out', () => {
    const { apply, shoot, target } = start();
    apply('build', { id: 'obstacle#1', shape: 'box', x: 3, y: 0, reach: 1, height: 4 });
    shoot('bolt');
    expect(lost(target)).toBe(0);
    shoot('bolt', { touches: { Obstacle: 6 } });
    expect(lost(target)).toBe(40);
  });
});

describe('damage', () => {
  it('goes through as many bodies as the projectile has health, once each', () => {
    const { dummy, shoot, target } = start();
    const nearer = [dummy({ x: 1 }), dummy({ x: 4 })];
    shoot('bolt', { Health: 2 });
    expect([...nearer, target].map(lost)).toEqual([40, 40, 0]);
  });

  it("adds the host's multiplier and a share of the victim's health", () => {
    const { shoot, target } = start();
    shoot('bolt', { Multipliers: { Damage: 3, Scale: 1 }, damage: { PercentDmg: 0.25 } });
    expect(lost(target)).toBe(170);
  });

  it("spares its instigator, and the instigator's team if it inherits", () => {
    const { dummy, shoot, target } = start();
    const [owner, friend] = [dummy({ team: 1 }), dummy({ team: 1, x: 3 })];
    shoot('bolt', { owner: 'agent#2', InheritFromInstigator: true });
    expect([owner, friend, target].map(lost)).toEqual([0, 0, 40]);
    expect(owner.FStatistics.TotalDamage).toBe(40);
  });

  it.each([
    [true, (near, far) => near > far && far > 0],
    [false, (near, far) => near === 50 && far === 50],
  ])('spreads over a radius, with falloff %s', (bUseFalloff, holds) => {
    const { dummy, shoot, target } = start();
    const [beside, outside] = [dummy({ x: 6, y: 2 }), dummy({ x: 6, y: -4 })];
    shoot('shell', { damage: { bUseFalloff } });
    expect(holds(lost(target), lost(beside))).toBe(true);
    expect(lost(outside)).toBe(0);
  });

  it.each([true, false])(
    'spares an agent behind a wall if it checks for one: %s',
    (bCheckObstacle) => {
      const { apply, dummy, shoot } = start();
      apply('build', { id: 'obstacle#1', shape: 'spline', x: 7, y: 0, bend: 0 });
      const sheltered = dummy({ x: 8 });
      shoot('shell', { damage: { bCheckObstacle, DmgRadius: 5 } });
      expect(lost(sheltered) === 0).toBe(bCheckObstacle);
    },
  );

  it('digs a crater with a blast', () => {
    const { battle, shoot } = start();
    const { x, y } = shoot('shell').FLocating.Location;
    expect(battle.rule(groundHeight)(battle, x, y)).toBeLessThan(0);
  });

  it('reaches all along a beam, and nobody beside or beyond it', () => {
    const { dummy, fire, step, target } = start();
    const others = [dummy({ x: 3 }), dummy({ x: 4, y: 2 }), dummy({ x: 19 })];
    fire('laser');
    step();
    expect([target, ...others].map(lost)).toEqual([10, 10, 0, 0]);
  });

  it.each([true, false])('comes with debuffs while they are enabled: %s', (bEnable) => {
    const { shoot, step, target } = start();
    shoot('dart', { damage: steady, debuff: { bEnable } });
    step(30);
    expect(lost(target)).toBeCloseTo(bEnable ? 40 : 28);
  });
});

describe('projectiles and their hosts', () => {
  it('are what an archer attacks with', () => {
    const { spawn, target, until, world } = start();
    spawn({ team: 1, unit: 'archer', x: 1 });
    until(() => world.all(projectiles).some(isFlying));
    expect(lost(target)).toBe(0);
    expect(until(() => lost(target) > 0)).toBeLessThan(15);
  });

  it("reuse a slot of the same asset, with nothing left of the last shot's settings", () => {
    const { shoot, step, target } = start();
    const first = shoot('bolt', { damage: { Damage: 1, PercentDmg: 0.25 } }).id;
    step(3);
    expect(shoot('arrow', { damage: { Damage: 0 } }).id).not.toBe(first);
    expect(shoot('bolt').id).toBe(first);
    expect(lost(target)).toBe(51 + 40);
  });

  it('load a plain projectile for a second shot', () => {
    const { fire, reached, step, target } = start();
    fire('bolt', { again: 1.5, damage: { Damage: 1 } });
    step(50);
    expect(lost(target)).toBe(1 + 40);
    expect(reached).toContain('projectile-reused');
  });

  it('pool a projectile whose host never fired', () => {
    const { shoot } = start();
    const state = shoot('bolt', { condition: { bEnable: false } }).FProjectileParamsRT;
    expect([state.bBornFired, state.PoolCountdown > 0]).toEqual([false, true]);
  });

  it('resolve the asset again after a restore, which the hash does not notice', () => {
    const { shoot, fire, simulation, step, world } = start();
    shoot('bolt');
    step(3);
    const cache = () =>
      world.all(projectileHosts)[0].FProjectileConfig_Final.ProjectileConfigDataAssetPtr;
    const hash = simulation.hash();
    expect(cache()).not.toBe(0);
    simulation.restore(simulation.snapshot());
    expect([cache(), simulation.hash()]).toEqual([0, hash]);
    fire('shell');
    step();
    expect(PROJECTILE_ASSET_NAMES[cache() - 1]).toBe('shell');
  });

  it('give a trail the same velocity on a restored peer, and bind events again there', () => {
    const [first, second] = [start(), start({ localPlayer: 1 })];
    first.fire('shell');
    first.step(4);
    second.simulation.restore(first.simulation.snapshot());
    const [ours, theirs] = [first, second].map(({ simulation, step, world }) => {
      step();
      simulation.frame(0.01);
      const { ParentVel } = world.all(effects)[0].FFxVisualizing;
      return { ParentVel, receiver: world.all(projectiles)[0].FProjectileEventRT.Receiver };
    });
    expect(ours.ParentVel.x).toBeGreaterThan(10);
    expect(theirs.ParentVel).toEqual(ours.ParentVel);
    expect([0, ours.receiver]).not.toContain(theirs.receiver);
  });
});
