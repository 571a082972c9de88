import { describe, expect, it } from 'vitest';
import { createFloatUnit } from '../../../harness/differences/fp/create-float-unit.js';
import { addFeature, MASK, patch, step } from '../testing/edits.js';
import { LIMITS, SETTINGS } from '../testing/pair.js';
import { maskHash } from '../world/brush-mask.js';
import { TILE_CELLS } from '../world/grid.js';
import { TerrainWorld } from '../world/terrain-world.js';
import { SculptReplayer } from './sculpt-replayer.js';

function flatGround(code = 0, mode = {}) {
  const world = TerrainWorld.create(SETTINGS, new Int16Array(6 * TILE_CELLS).fill(code));
  const data = { world: world.data, limits: LIMITS, digest: 0n };
  return new SculptReplayer(data, createFloatUnit(mode).f32);
}

/** Centred on cell (4, 4). Its weights 1 to 4 cells away are 27/32, 1/2, 5/32 and 0. */
const dab = (changes) => ({ ...step({ radiusMm: 4000, strength: 320, ...changes }), step: 0 });
const profile = ({ world }) => [4, 5, 6, 7, 8].map((x) => world.codeAt(x, 4));

describe('brushes', () => {
  it.each([
    [{ brush: 'raise' }, [320, 270, 160, 50, 0]],
    [{ brush: 'lower' }, [-320, -270, -160, -50, 0]],
    [{ brush: 'flatten', level: 200 }, [200, 200, 160, 50, 0]],
  ])('%o falls off smoothly from its centre', (changes, expected) => {
    const replayer = flatGround();
    replayer.apply(dab(changes));
    expect(profile(replayer)).toEqual(expected);
  });

  it('smooths each cell towards its neighbours as they were before the step', () => {
    const replayer = flatGround();
    replayer.world.setCode(4, 4, 400);
    replayer.apply(dab({ brush: 'smooth' }));
    expect(profile(replayer)).toEqual([80, 100, 0, 0, 0]);
  });

  it('stretches a mask over the brush', () => {
    const replayer = flatGround();
    replayer.world.data.masks.set(maskHash(MASK), MASK);
    replayer.apply(dab({ maskHash: maskHash(MASK) }));
    expect([replayer.world.codeAt(2, 4), replayer.world.codeAt(6, 4)]).toEqual([0, 160]);
  });

  it('stops at the highest code instead of wrapping', () => {
    const replayer = flatGround(32_700);
    replayer.apply(dab());
    expect(profile(replayer)).toEqual([32_767, 32_767, 32_767, 32_750, 32_700]);
  });

  it("works out its falloff on the peer's floating-point unit", () => {
    const hashUnder = (mode) => {
      const replayer = flatGround(0, mode);
      replayer.apply(dab({ radiusMm: 5000, strength: 1000 }));
      return replayer.world.syncHash();
    };
    expect(hashUnder({ rounding: true })).not.toBe(hashUnder({}));
    expect(hashUnder({ ftz: true, daz: true, nanBits: true, libm: true })).toBe(hashUnder({}));
  });
});

describe('the keep-out guard', () => {
  it.each([
    ['spares the cells up to the margin of a protected', true, [0, 0, 0, 50, 0]],
    ['ignores an unprotected', false, [320, 270, 160, 50, 0]],
  ])('%s feature', (_, isProtected, expected) => {
    const replayer = flatGround();
    replayer.world.applyFeatureOps(addFeature(1, { radiusMm: 1000, isProtected }).ops);
    expect(replayer.apply(dab()).clipped).toBe(isProtected);
    expect(profile(replayer)).toEqual(expected);
  });

  it('holds patches back too', () => {
    const replayer = flatGround();
    replayer.world.applyFeatureOps(addFeature(1, { isProtected: true }).ops);
    replayer.apply(patch({ x: 4, y: 4, width: 4 }));
    expect(profile(replayer)).toEqual([0, 0, 9, 10, 0]);
  });
});
