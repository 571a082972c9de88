import { expect, test } from 'vitest';
import { FRoute, FSpecies, FSwimming, fish, POND } from './fixtures/pond.js';
import * as ecs from './index.js';
import { stockPond } from './testing/stock-pond.js';

const stop = { x: 1, y: 2, z: 3 };

test.each([
  ['FRoute.Stops gives a copy', ({ FRoute }) => FRoute.Stops.push(stop)],
  ['FRoute.Stops gives a copy', ({ FRoute }) => FRoute.Stops.pop()],
  ['FRoute.Stops gives a copy', ({ FRoute }) => (FRoute.Stops.length = 0)],
  ['FRoute.Stops gives a copy', ({ FRoute }) => FRoute.Stops[0].x++],
  ['FRoute.Prey gives a copy', ({ FRoute }) => FRoute.Prey.All++],
  ['FSwimming.Location gives a copy', ({ FSwimming }) => FSwimming.Location.x++],
  ['FSwimming.Pose gives a copy', ({ FSwimming }) => FSwimming.Pose.Body.scale.z++],
  // Outside strict mode, where a write to a frozen object says nothing.
  ['FSwimming.Location gives a copy', new Function('carp', 'carp.FSwimming.Location.x = 9')],
  ['FSpecies.Name is shared', (carp) => (carp.FSpecies.Name = 'pike')],
  ['FSpecies.Nome is not a declared field', (carp) => carp.set(FSpecies, { Nome: 'pike' })],
  [/FSpecies.Name .* "eel" is not one of/, (carp) => carp.set(FSpecies, { Name: 'eel' })],
  [
    /FRoute.Stops .* at most 2 items was given 3/,
    (carp) => carp.set(FRoute, { Stops: [stop, stop, stop] }),
  ],
  [
    /FRoute.Stops .* in item 1, in z, undefined/,
    ({ FRoute }) => (FRoute.Stops = [stop, { x: 1, y: 1 }]),
  ],
  [/FRoute.Stops .* 4 is not an array/, ({ FRoute }) => (FRoute.Stops = 4)],
  [/FRoute.Prey .* no member all/, ({ FRoute }) => (FRoute.Prey = { ...FRoute.Prey, all: 1 })],
  [
    /FSwimming.Mood .* "sad" is not one of: calm, startled/,
    ({ FSwimming }) => (FSwimming.Mood = 'sad'),
  ],
  [/FSwimming.Leader .* not an entity's id/, (carp) => (carp.FSwimming.Leader = carp)],
  [
    /FSwimming.Speed .* undefined is not a number/,
    (carp) => carp.set(FSwimming, { Speed: undefined }),
  ],
  [/FSwimming.Stream .* NaN is not a finite/, ({ FSwimming }) => (FSwimming.Stream = NaN)],
  [/FSwimming.Pose .* in Body, undefined/, ({ FSwimming }) => (FSwimming.Pose = { Fin: 3 })],
  ['FSwimming takes an object', (carp) => (carp.FSwimming = 3)],
])('a write that cannot take effect throws and changes nothing: %s', (message, write) => {
  const { world, carp } = stockPond();
  const before = ecs.worldState(world);
  expect(() => write(carp)).toThrow(message);
  expect(ecs.worldState(world)).toEqual(before);
});

test('assigning a whole fragment writes its fields', () => {
  const { world, carp, pike } = stockPond();
  pike.FSwimming = carp.FSwimming;
  carp.FSwimming = { Speed: 8 };
  const state = ecs.worldState(world).fish;
  expect(state[carp.id].FSwimming).toEqual({
    ...state[pike.id].FSwimming,
    Speed: Float32Array.of(8),
  });
});

test('an attached tag or flag is state, which a snapshot brings back', () => {
  const markers = [ecs.defineTag('FAsleepTag', { hashed: true }), ecs.defineFlag('Marked')];
  const attachments = markers.map((marker) => ({ kind: fish, marker }));
  const registry = ecs.createRegistry({ ...POND, attachments });
  const [world, copy] = [1, 2].map((seed) => new ecs.World(registry, { seed }));
  const carp = world.spawn(fish);
  for (const marker of markers) carp.set(marker, true);
  ecs.restoreSnapshot(copy, ecs.takeSnapshot(world, ecs.FULL_PROFILE), ecs.FULL_PROFILE);
  expect(ecs.worldState(copy).fish[1]).toMatchObject({
    FAsleepTag: true,
    Marked: true,
    FFedTag: false,
  });
  expect(copy.findAny(1).get(markers[0])).toBe(true);
  expect(() => stockPond().carp.set(markers[0], true)).toThrow(
    '{ kind: fish, marker: FAsleepTag }',
  );
  expect(() =>
    ecs.createRegistry({ ...POND, attachments: [{ kind: fish, tag: markers[0] }] }),
  ).toThrow('{ kind, marker } for a tag');
});

test('a bit that peers need not agree on may not share a byte with one that they must', () => {
  const fields = { bOpen: ecs.bitField, bDrawn: ecs.excused(ecs.bitField, 'local') };
  expect(() => ecs.defineFragment('FGate', { fields })).toThrow(
    /FGate.bDrawn .* shares with bOpen/,
  );
});
