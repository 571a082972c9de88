import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { depths, FSpecies, fish, POND, pondRegistry } from './fixtures/pond.js';
import * as ecs from './index.js';
import { emptyPond, SPECIFIED, SPECIFIED_FX, stockPond } from './testing/stock-pond.js';
import { hashBytes } from './xxhash.js';

const { FULL_PROFILE, restoreSnapshot, takeSnapshot, worldState } = ecs;

function roundTrip(world, into = new ecs.World(world.registry, { seed: 2 })) {
  restoreSnapshot(into, takeSnapshot(world, SPECIFIED), SPECIFIED);
  return into;
}

/** The words of the one ant's record: two of flags, tags, id, kind, variants, then its fields. */
function savedAnt(declaration, fill) {
  const ants = ecs.defineKind({ name: 'ants', fragments: [], hash: {}, ...declaration });
  const world = new ecs.World(ecs.createRegistry({ kinds: [ants] }), { seed: 1 });
  fill(world.spawn(ants));
  const { length } = world.registry.layoutOf(ants).savedWords;
  return [...new Int32Array(takeSnapshot(world, SPECIFIED).buffer).slice(-length)];
}

test('a restore brings back all state, and the world goes on as the original does', () => {
  const { world } = stockPond();
  const copy = roundTrip(world);
  expect(worldState(copy)).toEqual(worldState(world));
  expect([copy.spawn(fish).id, copy.drawSeed()]).toEqual([6, world.drawSeed()]);
});

test('a restore into a used world leaves nothing of it', () => {
  const { world } = stockPond();
  const used = stockPond().world;
  used.spawn(fish);
  used.destroy(used.findAny(1));
  used.find(fish, 2).FFedTag = true;
  expect(worldState(roundTrip(world, used))).toEqual(worldState(world));
});

test('floats keep their bits: −0 and subnormals are folded in the hash alone', () => {
  const { world, carp } = stockPond();
  Object.assign(carp.FSwimming, { Speed: -0, Age: 5e-324 });
  const { Speed, Age } = roundTrip(world).find(fish, 1).FSwimming;
  expect([Speed, Age]).toEqual([-0, 5e-324]);
});

test('presentation is saved, while excused fields and local flags start afresh', () => {
  const { world, carp } = stockPond();
  carp.FSwimming.SpriteId = 7;
  carp.Selected = true;
  const { FSwimming, Selected } = roundTrip(world).find(fish, 1);
  expect([FSwimming.Shimmer, FSwimming.SpriteId, Selected]).toEqual([0.5, 0, false]);
});

test('a record holds its fields in row order, whatever the hash order', () => {
  const fields = { A: ecs.int, B: ecs.hashed(ecs.int), C: ecs.hashed(ecs.int) };
  const FRow = ecs.defineFragment('FRow', { fields, hashOrder: ['C', 'B'] });
  const declaration = { fragments: [FRow], hash: { ant: [FRow] } };
  const words = savedAnt(declaration, (ant) => ant.set(FRow, { A: 7, B: 8, C: 9 }));
  expect(words.slice(6)).toEqual([7, 8, 9]);
});

test('a boolean has a word to itself, whose other bits are zero', () => {
  const FRow = ecs.defineFragment('FRow', { fields: { bOn: ecs.bool, bOff: ecs.bool } });
  const words = savedAnt({ fragments: [FRow] }, (ant) => ant.set(FRow, { bOn: 255 }));
  expect(words.slice(6)).toEqual([1, 0]);
});

test('bit fields share a byte, and a snapshot holds them one by one', () => {
  const fields = { bA: ecs.bitField, Between: ecs.int, bB: ecs.bitField, bC: ecs.bitField };
  const FRow = ecs.defineFragment('FRow', { fields });
  const words = savedAnt({ fragments: [FRow] }, (ant) => {
    ant.set(FRow, { bA: 255, bB: true, bC: true, Between: 9 });
    ant.FRow.bB = false;
    expect([...ant.i32.subarray(8)]).toEqual([0b101, 9]);
  });
  expect(words.slice(6)).toEqual([1, 9, 0, 1]);
});

test('a query saves its six settings alone, and a write or a restore makes its cache dirty', () => {
  const FRow = ecs.defineFragment('FRow', { fields: { Query: ecs.query } });
  const Query = { All: 1, Any: 2, None: 3, Priority: 4, Flags: 5, Obstacle: 6 };
  const words = savedAnt({ fragments: [FRow] }, (ant) => {
    ant.set(FRow, { Query });
    expect(ant.queryCache).toBeUndefined();
    expect(ant.FRow.Query).toEqual(Query);
    expect([...ant.queryCache.values()]).toEqual([Query]);
  });
  expect(words.slice(6)).toEqual([1, 2, 3, 4, 5, 6]);

  const used = stockPond();
  used.carp.FRoute.Prey = { ...used.carp.FRoute.Prey, None: 3 };
  const matches = () => ecs.matchesQuery(used.world.find(fish, 1).FRoute.Prey, 3, 0);
  expect(matches()).toBe(false);
  // Twice, so that the record with the cache is handed out again.
  for (const _ of [1, 2]) {
    roundTrip(stockPond().world, used.world);
    expect(matches()).toBe(true);
  }
});

test('handles are local to a peer: hash and snapshot carry ids, and a restore maps them back', () => {
  const { world, carp, pike } = stockPond();
  world.destroy(pike);
  const leader = world.spawn(fish);
  carp.FSwimming.Leader = leader.id;
  const copy = roundTrip(world);
  const followed = copy.follow(fish, copy.find(fish, carp.id).FSwimming, 'Leader');
  expect(followed).toBe(copy.find(fish, leader.id));
  expect(followed.localSerial).not.toBe(leader.localSerial);
  expect(takeSnapshot(copy, FULL_PROFILE)).toEqual(takeSnapshot(world, FULL_PROFILE));
});

test("a tag's bit is its place in the list, and 64 flags are saved in the record's header", () => {
  const tags = ['FFirst', 'FSecond', 'FThird'].map((name) => ecs.defineTag(name));
  const flags = Array.from({ length: 64 }, (_, bit) => ecs.defineFlag(`Flag${bit}`));
  const set = { FFirst: true, FThird: true, Flag1: true, Flag34: true };
  const words = savedAnt({ markers: [...tags, ...flags] }, (ant) => Object.assign(ant, set));
  expect(words.slice(0, 3)).toEqual([0b10, 0b100, 0b101]);
});

describe('a shared fragment', () => {
  test('is copied on write, and equal values are one instance, after a restore too', () => {
    const { world, carp, pike } = stockPond();
    const other = world.spawn(fish);
    expect(other.FSpecies).toBe(carp.FSpecies);
    other.set(FSpecies, { Name: 'pike' });
    expect([carp.FSpecies.Name, other.FSpecies === pike.FSpecies]).toEqual(['carp', true]);
    expect(() => (carp.FSpecies.Name = 'pike')).toThrow(/read only/);
    const [first, second, third] = roundTrip(world).all(fish);
    expect([first.FSpecies.Name, second.FSpecies.Name]).toEqual(['carp', 'pike']);
    expect(third.FSpecies).toBe(second.FSpecies);
  });

  test("that holds one client's context is excused, and never leaves its peer", () => {
    const FTracingShared = ecs.defineSharedFragment('FTracingShared', {
      excused: "holds one client's player",
      fields: { Player: ecs.int },
    });
    const words = savedAnt({ fragments: [FTracingShared] }, (ant) =>
      ant.set(FTracingShared, { Player: 77 }),
    );
    expect(words).not.toContain(77);
  });
});

describe('a refused snapshot says why, and changes nothing', () => {
  const sound = () => takeSnapshot(stockPond().world, SPECIFIED);
  /** Changes some words, and gives the result a checksum that fits. */
  function forged(change, words = new Int32Array(sound().buffer)) {
    change(words);
    const bytes = new Uint8Array(words.buffer);
    new DataView(words.buffer).setBigUint64(8, hashBytes(bytes.subarray(16)), true);
    return bytes;
  }
  function otherRegistry() {
    const fragment = ecs.defineFragment('FGills', { fields: { Count: ecs.int } });
    const registry = ecs.createRegistry({ ...POND, attachments: [{ kind: fish, fragment }] });
    return takeSnapshot(new ecs.World(registry, { seed: 1 }), SPECIFIED);
  }
  function staleDerivedField() {
    const { world, carp } = stockPond();
    carp.FRoute.Stops = [];
    return takeSnapshot(world, SPECIFIED);
  }
  const partLength = 9;
  const [, fishWords, crumbWords] = pondRegistry.layouts.map(({ savedWords }) => savedWords.length);
  const pikeTags = sound().length / 4 - 2 * crumbWords - 1 - fishWords + 2;

  test.each([
    ['no bytes', () => new Uint8Array(0), 'magic', /does not start like one/],
    ['no array', () => ({ entities: [] }), 'magic', /does not start like one/],
    ['a repair request', () => ecs.requestRepair(emptyPond()), 'magic', /snapshot was refused/],
    ['a later version', () => sound().with(4, 2), 'version', /version 2, not 1/],
    ['another registry', otherRegistry, 'layout', /another registry \(layout hash \w+, not \w+\)/],
    [
      'another bEnableFxHash',
      () => takeSnapshot(stockPond().world, SPECIFIED_FX),
      'profile',
      /specified with bEnableFxHash, not specified without/,
    ],
    ['a stale derived field', staleDerivedField, 'hash', /sender's hash \(a derived field was/],
    ['another captured hash', () => forged((words) => words[7]++), 'hash', /sender's hash/],
    ['a hashed tag that was lost', () => forged((words) => (words[pikeTags] = 0)), 'hash', /hash/],
    [
      'a part that does not load',
      () => forged((words) => words[partLength]++),
      'damaged',
      /depths: 6 cells/,
    ],
    [
      'a length past the end',
      () => forged((words) => (words[partLength] = -1)),
      'damaged',
      /cut short/,
    ],
    [
      'one id twice',
      () => forged((words) => (words[words.length - crumbWords + 3] = 1)),
      'damaged',
      /damaged/,
    ],
    [
      'words left over',
      () => forged(() => {}, Int32Array.of(...new Int32Array(sound().buffer), 0)),
      'damaged',
      /damaged/,
    ],
  ])('%s', (_, make, reason, message) => {
    const { world, carp } = stockPond();
    world.advanceTick();
    const before = structuredClone(worldState(world));
    expect(() => restoreSnapshot(world, make(), SPECIFIED)).toThrow(
      expect.objectContaining({
        name: 'SnapshotRefusal',
        reason,
        message: expect.stringMatching(message),
      }),
    );
    expect(worldState(world)).toEqual(before);
    expect(world.find(fish, 1)).toBe(carp);
  });

  test('every cut, and a flipped bit in every byte', () => {
    const [bytes, world] = [sound(), emptyPond()];
    for (let at = 0; at < bytes.length; at++) {
      for (const damaged of [bytes.slice(0, at), bytes.with(at, bytes[at] ^ 16)]) {
        expect(() => restoreSnapshot(world, damaged, SPECIFIED)).toThrow(ecs.SnapshotRefusal);
      }
    }
    expect(worldState(world)).toEqual(worldState(emptyPond()));
  });
});

describe('version 1 of the format', () => {
  const stored = readFileSync(new URL('fixtures/pond-version-1.snapshot', import.meta.url));

  test('still opens, at any offset in a buffer', () => {
    const world = emptyPond(9);
    restoreSnapshot(world, Buffer.concat([Buffer.of(0), stored]).subarray(1), FULL_PROFILE);
    expect(worldState(world)).toEqual(worldState(stockPond().world));
    expect([...world.part(depths).cells]).toEqual([1, 2, 3, 4, 5]);
  });

  test('is what is written', () => {
    expect(takeSnapshot(stockPond().world, FULL_PROFILE)).toEqual(new Uint8Array(stored));
  });
});
