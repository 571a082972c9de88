import { expect, test } from 'vitest';
import { DOUBLE_NORMAL_MIN, FLOAT_NORMAL_MIN } from './agents/commands/magnitudes.js';
import { crowd } from './agents/crowd.js';
import { agents } from './agents/kind.js';
import { startBattle } from './testing/start-battle.js';

const FLUSHING = { ftz: true, daz: true };

/** Plays two peers, and returns the first tick on which their hashes differ. */
function firstDesync(peers, ticks) {
  for (let tick = 1; tick <= ticks; tick++) {
    for (const peer of peers) peer.step();
    if (peers[0].simulation.hash() !== peers[1].simulation.hash()) return tick;
  }
  return undefined;
}

test('tilt, average speed and friction decay from 1 into the subnormals, and hashes agree', () => {
  const peers = [startBattle(), startBattle({ fp: FLUSHING })];
  const [plain, flushed] = peers.map(
    (rig) => rig.dummy({ tilt: 1, skid: 1, averageSpeed: 1 }).FMoving,
  );
  expect(firstDesync(peers, 7000)).toBeUndefined();

  const decayed = (moving) => [moving.CurrentTilt.x, moving.CurrentVelocity.x, moving.AverageSpeed];
  const normalMins = [DOUBLE_NORMAL_MIN, DOUBLE_NORMAL_MIN, FLOAT_NORMAL_MIN];
  decayed(plain).forEach((value, index) => {
    expect(Math.abs(value)).toBeGreaterThan(0);
    expect(Math.abs(value)).toBeLessThan(normalMins[index]);
  });
  expect(decayed(flushed).map(Math.abs)).toEqual([0, 0, 0]);
});

test('the fold cannot hide a product that rounds up to the smallest normal', () => {
  const peers = [startBattle(), startBattle({ fp: { ftz: true } })];
  const speeds = peers.map((rig) => {
    const { FMoving } = rig.dummy();
    FMoving.AverageSpeed = rig.battle.maths.f32.mul(FLOAT_NORMAL_MIN, 1 - 2 ** -24);
    return FMoving.AverageSpeed;
  });
  expect(speeds).toEqual([FLOAT_NORMAL_MIN, 0]);
  expect(peers[0].simulation.hash()).not.toBe(peers[1].simulation.hash());
});

function brawl(fp) {
  return [{}, fp].map((mode) => startBattle({ fp: mode, features: [crowd(36)] }));
}

test('a brawl is the same under ftz, daz, other NaN bits and another maths library', () => {
  const peers = brawl({ ...FLUSHING, nanBits: true, libm: true });
  expect(firstDesync(peers, 200)).toBeUndefined();
  expect(peers[0].world.all(agents).length).toBeLessThan(30);
});

test.each(['fma', 'extendedPrecision', 'rounding'])('a brawl desyncs under %s', (name) => {
  expect(firstDesync(brawl({ [name]: true }), 200)).toBeDefined();
});
