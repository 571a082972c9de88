import { describe, expect, it } from 'vitest';
import { ALL_OBSTACLES, isBlocked, touchObstacles } from '../core/surroundings.js';
import { startBattle } from '../testing/start-battle.js';
import { boxObstacles, capsuleObstacles, splineObstacles } from './kinds.js';

const SHAPES = ['box', 'capsule', 'spline'];
const point = ([x, y, z = 0]) => ({ x, y, z });
const near = (x, y, z = 0) => ({
  x: expect.closeTo(x, 3),
  y: expect.closeTo(y, 3),
  z: expect.closeTo(z, 3),
});

function start(shape, args, options) {
  const rig = startBattle(options);
  const { battle } = rig;
  rig.apply('build', { id: 'obstacle#1', shape, x: 0, y: 0, ...args });
  return {
    ...rig,
    alter: (change) => rig.apply('alter', { obstacle: 'obstacle#1', change }),
    blocks(from, to, kinds = ALL_OBSTACLES) {
      battle.dropCaches();
      return battle.rule(isBlocked)(battle, point(from), point(to), kinds);
    },
    touch(feet) {
      battle.dropCaches();
      return battle.rule(touchObstacles)(battle, point(feet), 0.5);
    },
  };
}

describe.each(SHAPES)('a %s', (shape) => {
  const mask = 1 << SHAPES.indexOf(shape);

  it('blocks a line through it, but none beside, above or short of it', () => {
    const { blocks } = start(shape);
    expect(blocks([6, 0, 1], [-6, 0, 1])).toBe(true);
    expect(blocks([-6, 0, 1], [6, 0, 1])).toBe(true);
    expect(blocks([6, 5, 1], [-6, 5, 1])).toBe(false);
    expect(blocks([6, 0, 3], [-6, 0, 3])).toBe(false);
    expect(blocks([6, 0, 1], [3, 0, 1])).toBe(false);
    expect(blocks([6, 0, 1], [-6, 0, 1], ALL_OBSTACLES - mask)).toBe(false);
  });

  it('stops an agent that walks into it', () => {
    const { blocks, dummy, reached, step } = start(shape, { bIsCylinder: true });
    const { FLocating, FMoving } = dummy({ x: 5, y: 1 });
    const waist = () => [FLocating.Location.x, FLocating.Location.y, 1];
    for (let tick = 0; tick < 60; tick++) {
      const before = waist();
      FMoving.PendingInputVector = { x: -1, y: 0, z: 0 };
      step();
      expect(blocks(before, waist())).toBe(false);
    }
    expect(reached).toContain(`${shape}-stopped-agent`);
  });

  it('lets all through while it is switched off, and once it is removed', () => {
    const { alter, blocks } = start(shape);
    const outcomes = ['activation', 'activation', 'removal'].map((change) => {
      alter(change);
      return blocks([6, 0, 1], [-6, 0, 1]);
    });
    expect(outcomes).toEqual([false, true, false]);
  });

  it('moves, carries what it touches, and turns back at the edge', () => {
    const { blocks, step, touch } = start(shape, {
      velocity: { x: 0, y: 4 },
      bOverrideSpeedLimit: true,
    });
    step(40);
    expect([blocks([6, 0, 1], [-6, 0, 1]), blocks([6, 8, 1], [-6, 8, 1])]).toEqual([false, true]);
    expect(touch([1, 8.5])).toMatchObject({ velocity: { y: 4 }, overridesSpeedLimit: true });
    step(60);
    expect(touch([1, 8.9]).velocity.y).toBe(-4);
  });

  it('is in the specified hash from the tick it is built, if effects are', () => {
    for (const mode of ['specified-fx', 'specified']) {
      const { alter, simulation } = start(shape, {}, { mode });
      const before = simulation.hash();
      alter('removal');
      expect(simulation.hash() !== before).toBe(mode === 'specified-fx');
    }
  });

  it("blocks after a restore, and is bound again to that peer's own component", () => {
    const [first, second] = [start(shape), start(shape, { x: 9, y: 9 }, { localPlayer: 1 })];
    const linkOf = ({ world }) =>
      world.all(boxObstacles)[0]?.FBoxObstacle ??
      world.all(capsuleObstacles)[0]?.FCapsuleObstacle ??
      world.all(splineObstacles)[0].FSplineObstacle;
    first.simulation.frame(0.01);
    second.simulation.restore(first.simulation.snapshot());
    expect(linkOf(second)).toMatchObject({ bRegistered: false, bStatic: false, BoundComponent: 0 });
    expect(second.blocks([6, 0, 1], [-6, 0, 1])).toBe(true);
    second.simulation.frame(0.01);
    expect(linkOf(second)).toMatchObject({ bRegistered: true, bStatic: true });
    expect([0, linkOf(first).BoundComponent]).not.toContain(linkOf(second).BoundComponent);
  });
});

describe('a body', () => {
  it.each([
    ['leaves a box by its nearest side', 'box', {}, [1, -2], near(1, -2.5)],
    ['leaves a turned box square to its side', 'box', { heading: 1 }, [1, 1], near(1.768, 1.768)],
    ['steps up onto a low box', 'box', { height: 0.4 }, [2, 0], near(2, 0, 0.4)],
    ['is kept inside a pen', 'box', { bInsideOut: true }, [2, 0], near(1.5, 0)],
    ['leaves a cylinder outward', 'capsule', { bIsCylinder: true }, [0, 1], near(0, 2.5)],
    [
      'leaves the very middle of a cylinder',
      'capsule',
      { bIsCylinder: true },
      [0, 0],
      near(2.5, 0),
    ],
    ['gets closer to the rounded top of a capsule', 'capsule', {}, [0, 1], near(0, 2.286)],
    ['ends up in front of a spline', 'spline', { bend: 0 }, [-0.2, 1], near(0.5, 1)],
    [
      'ends up behind a flipped spline',
      'spline',
      { bend: 0, bFlipDirection: true },
      [0.2, 1],
      near(-0.5, 1),
    ],
    ['is kept off the corner of a spline', 'spline', { bend: 2 }, [2.2, 0], near(2.5, 0)],
  ])('%s', (_, shape, args, feet, expected) => {
    expect(start(shape, args).touch(feet).location).toEqual(expected);
  });

  it('moves and sees freely inside a pen, but not out of it', () => {
    const { blocks, touch } = start('box', { bInsideOut: true });
    expect(touch([1, 1])).toBeUndefined();
    expect([blocks([-1, 0, 1], [1, 0, 1]), blocks([-1, 0, 1], [5, 0, 1])]).toEqual([false, true]);
  });

  it('meets a leaning capsule away from its foot', () => {
    const { blocks } = start('capsule', { reach: 1, height: 4, leaning: true });
    expect([blocks([6, -1.5, 3], [-6, -1.5, 3]), blocks([6, 0.5, 3], [-6, 0.5, 3])]).toEqual([
      true,
      false,
    ]);
  });
});
