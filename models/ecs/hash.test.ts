import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { patternMatcher } from '../../harness/state/path-pattern.js';
import { digestState } from '../../harness/state/state-reader.js';
import { crumbs, depths, FFloating, FSinking, fish, POND, pondRegistry } from './fixtures/pond.js';
import * as ecs from './index.js';
import { emptyPond, SPECIFIED, SPECIFIED_FX, stockPond } from './testing/stock-pond.js';
import { hashBytes } from './xxhash.js';

const { FULL_PROFILE, hashWorld } = ecs;
const FLOAT_MIN = 2 ** -126;
const DOUBLE_MIN = 2 ** -1022;

function hashAfter(change, profile = SPECIFIED) {
  const pond = stockPond();
  change(pond);
  return hashWorld(pond.world, profile);
}

describe.each([FULL_PROFILE, SPECIFIED])('the fold of the $name hash', (profile) => {
  const pose = (swimming, change) => ({ ...swimming.Pose, ...change });
  const scaled = (swimming, z) => ({ ...swimming.Pose.Body, scale: { x: 1, y: 1, z } });
  describe.each([
    ['a float', FLOAT_MIN, (_, Speed) => ({ Speed })],
    ['a double', DOUBLE_MIN, (_, Age) => ({ Age })],
    ['a float in a struct', FLOAT_MIN, (own, Fin) => ({ Pose: pose(own, { Fin }) })],
    [
      'a double in a nested struct',
      DOUBLE_MIN,
      (own, z) => ({ Pose: pose(own, { Body: scaled(own, z) }) }),
    ],
  ])('for %s', (_, smallestNormal, valuesFor) => {
    const hashOf = (value) =>
      hashAfter(
        ({ carp }) => Object.assign(carp.FSwimming, valuesFor(carp.FSwimming, value)),
        profile,
      );

    test('takes −0 and subnormals of either sign for +0', () => {
      const zeros = [-0, smallestNormal / 2, -smallestNormal * (1 - 2 ** -23)];
      expect(zeros.map(hashOf)).toEqual(zeros.map(() => hashOf(0)));
    });

    test('keeps the smallest normal, the infinities and NaN apart', () => {
      const values = [0, smallestNormal, -smallestNormal, Infinity, -Infinity, NaN];
      expect(new Set(values.map(hashOf)).size).toBe(values.length);
    });
  });

  test('takes all NaNs for one', () => {
    const wordOf = (name) => pondRegistry.slots.get(`fish.*.FSwimming.${name}`).slot.leaves[0].word;
    const hashOf = (float, high, low) =>
      hashAfter(({ carp }) => {
        carp.i32[wordOf('Speed')] = float;
        carp.i32.set([low, high], wordOf('Age'));
      }, profile);
    expect(hashOf(0xffc00001, 0xfff00000, 1)).toBe(hashOf(0x7fc00000, 0x7ff80000, 0));
  });
});

test('the specified hash folds id, kind and variants, then the hash row in its order, then tags', () => {
  const fields = { A: ecs.hashed(ecs.int), Saved: ecs.int, B: ecs.hashed(ecs.int) };
  const FRow = ecs.defineFragment('FRow', { fields, hashOrder: ['B', 'A'] });
  const markers = [ecs.defineTag('FPlain'), ecs.defineTag('FHashed', { hashed: true })];
  const ants = ecs.defineKind({ name: 'ants', fragments: [FRow], markers, hash: { ant: [FRow] } });
  const world = new ecs.World(ecs.createRegistry({ kinds: [ants] }), { seed: 1 });
  const stream = [];
  // Enough of them to fill several pieces.
  for (let id = 1; id <= 2000; id++) {
    const ant = Object.assign(world.spawn(ants), { FPlain: true, FHashed: id % 2 === 1 });
    ant.set(FRow, { A: id + 10, Saved: 20, B: 30 });
    stream.push(id, 1, 0, 30, id + 10, ant.FHashed ? 0b10 : 0);
  }
  const words = Int32Array.from([...world.globals.fullWords, 0, ...stream]);
  expect(hashWorld(world, SPECIFIED)).toBe(hashBytes(new Uint8Array(words.buffer)));
});

test('the registry alone decides what each hash, the state and its bytes can see', () => {
  const exact = { exact: true };
  for (const [path, { layout, slot }] of pondRegistry.slots) {
    for (const { word, width } of slot.leaves) {
      const { world } = stockPond();
      const look = () => ({
        full: hashWorld(world, FULL_PROFILE),
        specified: hashWorld(world, SPECIFIED),
        fx: hashWorld(world, SPECIFIED_FX),
        bytes: digestState(ecs.worldStateBytes(world), exact).digest,
      });
      const before = look();
      const entity = world.entitiesOf(layout).find(slot.isOn);
      if (width === 'i32') entity.i32[word] ^= slot.mask === -1 ? 1 : slot.mask;
      else entity[width][width === 'f64' ? word / 2 : word] += 1;
      const moved = Object.entries(look()).map(([name, value]) => [name, value !== before[name]]);

      const isState = slot.role !== 'presentation' && slot.role !== 'excused';
      const isIn = (profile) =>
        isState &&
        !patternMatcher(Object.keys(ecs.unhashedPaths(pondRegistry, profile)))(path.split('.'));
      expect(Object.fromEntries(moved), path).toEqual({
        full: isState,
        specified: isIn(SPECIFIED),
        fx: isIn(SPECIFIED_FX),
        bytes: isState,
      });
    }
  }
});

test('the specified hash knows its blind spots, and the full hash has none', () => {
  expect(ecs.unhashedPaths(pondRegistry, FULL_PROFILE)).toEqual({});
  expect(Object.keys(ecs.unhashedPaths(pondRegistry, SPECIFIED))).toEqual([
    'fish.*.FSwimming.Mood',
    'fish.*.FRoute.Stops',
    'fish.*.FRoute.Prey',
    'fish.*.FSpecies.Name',
    'fish.*.FFedTag',
    'fish.*.Hidden',
    'crumbs',
  ]);
});

test.each([
  ["a random stream's current seed", ({ carp }) => carp.FSwimming.Stream++],
  ['the id that a handle points at', ({ carp }) => (carp.FSwimming.Leader = carp.id)],
  ['a hash tag', ({ carp }) => (carp.FHookedTag = true)],
  ['the id counter', ({ world }) => world.destroy(world.spawn(fish))],
  ["the world's random stream", ({ world }) => world.drawSeed()],
  ['the tick', ({ world }) => world.advanceTick()],
  ['a part', ({ world }) => world.part(depths).cells[0]++],
])('the specified hash sees %s', (_, change) => {
  expect(hashAfter(change)).not.toBe(hashAfter(() => {}));
});

test('equal values in different variants do not hash alike', () => {
  const [floating, sinking] = [FFloating, FSinking].map((variant) => {
    const world = emptyPond();
    world.spawn(crumbs, [variant]);
    return hashWorld(world, SPECIFIED_FX);
  });
  expect(floating).not.toBe(sinking);
});

test('a new hash field changes the hash even while it is zero', () => {
  const fragment = ecs.defineFragment('FGills', { fields: { Count: ecs.hashed(ecs.int) } });
  const extended = ecs.createRegistry({ ...POND, attachments: [{ kind: fish, fragment }] });
  const [before, after] = [pondRegistry, extended].map((registry) => {
    const world = new ecs.World(registry, { seed: 1 });
    world.spawn(fish);
    return hashWorld(world, SPECIFIED);
  });
  expect(after).not.toBe(before);
});

test('every type varies to another valid value, whatever it held', () => {
  const { carp } = stockPond();
  const layout = pondRegistry.layoutOf(fish);
  const stateOf = () => digestState(Array.from(carp.i32), { exact: true }).digest;
  fc.assert(
    fc.property(
      fc.constantFrom(...layout.slots),
      fc.nat(),
      fc.double(),
      (slot, variation, value) => {
        Object.assign(carp.FSwimming, { Speed: value, Age: value, Stream: value | 0 });
        const before = stateOf();
        slot.vary(carp, variation);
        expect(stateOf()).not.toBe(before);
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});
