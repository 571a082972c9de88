import { describe, expect, test } from 'vitest';
import {
  crumbs,
  FFloating,
  FSinking,
  FSwimming,
  fish,
  POND,
  pondRegistry,
} from './fixtures/pond.js';
import * as ecs from './index.js';

const { createRegistry, defineFragment, defineKind, defineTag, float, hashed, int } = ecs;
const row = (name, fields = { Value: int }, rest = {}) => defineFragment(name, { fields, ...rest });
const kind = (name, fragments, rest = {}) => defineKind({ name, fragments, hash: {}, ...rest });
const registryOf = (...kinds) => createRegistry({ kinds });

describe('a fragment is refused, with its name, its field and the fix,', () => {
  test.each([
    ['if it has no field', {}, {}, 'FBad saves no field. Add one, or excuse the whole fragment.'],
    [
      'if it is excused without a reason',
      { A: int },
      { excused: ' ' },
      /^FBad is excused.*Say why/,
    ],
    ['if a field is', { A: int, B: ecs.excused(int, '') }, {}, /^FBad\.B is excused.*Say why/],
    ['if it hashes a string', { A: hashed(ecs.text(['a'])) }, {}, /^FBad\.A is a string.*derived/],
    ['if it hashes an array', { A: hashed(ecs.list(int, 2)) }, {}, /^FBad\.A is a list.*derived/],
    ['if it hashes a query', { A: hashed(ecs.query) }, {}, /^FBad\.A is a query.*Remove hashed/],
    [
      'if it hashes a struct that holds a string',
      { A: hashed(ecs.struct({ Name: ecs.text(['a']) })) },
      {},
      /^FBad\.A is a struct, which cannot be hashed/,
    ],
    [
      'if it hashes what frames write',
      { A: hashed(ecs.presentation(float)) },
      {},
      /^FBad\.A is a presentation value.*Remove hashed/,
    ],
    [
      'if it hashes a value that a rebuild loses',
      { A: hashed(ecs.excused(int, 'local')) },
      {},
      /^FBad\.A is an excused value/,
    ],
    [
      'if it is hashed but excused from snapshots',
      { A: hashed(int) },
      { template: true },
      /^FBad\.A is hashed, but its fragment is excused.*Remove/,
    ],
    [
      'if nothing recomputes a derived field',
      { A: int, B: ecs.derived(int) },
      {},
      /^FBad\.B is derived.*restore hook/,
    ],
    [
      'if its hash order leaves a field out',
      { A: hashed(int), B: hashed(int) },
      { hashOrder: ['B'] },
      /^FBad\.A does not agree with hashOrder.*List each/,
    ],
    [
      'if a field is a value and not a type',
      { A: 5 },
      {},
      /^FBad\.A is not a field type.*initially/,
    ],
    ['if a name cannot be a property', { 'a b': int }, {}, /^FBad\.a b is not a usable name/],
    [
      'if a role is hidden inside a struct',
      { A: ecs.list(ecs.struct({ B: hashed(int) }), 2) },
      {},
      /^FBad\.A has a member that is hashed.*whole field/,
    ],
    [
      'if an initial value does not fit',
      { A: ecs.initially(ecs.enumeration(['on', 'off']), 'of') },
      {},
      /^FBad\.A has an initial value.*"of" is not one of: on, off\.$/,
    ],
  ])('%s', (_, fields, rest, message) => {
    expect(() => row('FBad', fields, rest)).toThrow(message);
  });
});

describe('a registry is refused', () => {
  const FHashed = row('FHashed', { Value: hashed(int) });

  test('if two rows of one name could disagree, whichever came first', () => {
    const twins = [kind('ants', [row('FLegs')]), kind('bees', [row('FLegs', { Count: int })])];
    expect(() => registryOf(...twins)).toThrow(/^FLegs is declared twice. Share one declaration/);
  });

  test('if a kind hashes a fragment that it does not save', () => {
    const hash = { ant: [FHashed] };
    const message = /^FHashed is hashed on ants but not saved there.*Add it to the kind/;
    expect(() => registryOf(kind('ants', [], { hash }))).toThrow(message);
    const excuses = { FHashed: 'never changes' };
    expect(() => registryOf(kind('ants', [FHashed], { hash, excuses }))).toThrow(message);
  });

  test('if a hashed field is in no hash group', () => {
    expect(() => registryOf(kind('ants', [FHashed]))).toThrow(/^FHashed\.Value is hashed, but no/);
  });

  test('if a hash row has no field', () => {
    const FPlain = row('FPlain');
    const ants = kind('ants', [FPlain], { hash: { ant: [FPlain] } });
    expect(() => registryOf(ants)).toThrow(/^FPlain is in a hash group of ants but has no hashed/);
  });

  test("if a debuff's fragment is put in the group that every agent must hold whole", () => {
    const FSlow = row('FSlow', { Value: int }, { group: 'agent' });
    const kinds = [kind('agents', [], { wholeGroup: 'agent' }), kind('debuffs', [FSlow])];
    expect(() => registryOf(...kinds)).toThrow(
      /^FSlow is in the group "agent", but agents lack it/,
    );
  });

  test('if a kind excuses a fragment without a reason', () => {
    const ants = kind('ants', [row('FLegs')], { excuses: { FLegs: '' } });
    expect(() => registryOf(ants)).toThrow(/^FLegs has an excuse on ants.*say why/);
  });

  test('if a fragment would hide a member of the entity', () => {
    expect(() => registryOf(kind('ants', [row('alive')]))).toThrow(/^alive is a member of every/);
  });

  test('if it has more tags than a record has bits', () => {
    const markers = Array.from({ length: 33 }, (_, index) => defineTag(`FTag${index}`));
    expect(() => registryOf(kind('ants', [], { markers }))).toThrow(
      /^FTag32 is past the limit of 32/,
    );
  });

  test('if an attachment or an override has nothing to go on', () => {
    const attachments = [{ kind: kind('ants', []), fragment: row('FLegs') }];
    expect(() => createRegistry({ ...POND, attachments })).toThrow(/^ants is not a kind of this/);
    const overrides = [row('FSwiming')];
    expect(() => createRegistry({ ...POND, overrides })).toThrow(/^FSwiming overrides no fragment/);
  });
});

describe('the layout hash', () => {
  const hashWith = (fields, rest = {}, markers = []) => {
    const FRow = row('FRow', fields, rest);
    const hash = FRow.hashOrder.length > 0 ? { ant: [FRow] } : {};
    return registryOf(kind('ants', [FRow], { hash, markers })).layoutHash;
  };
  const mood = (...names) => ({ A: ecs.enumeration(names) });
  const template = (value) => [{ A: ecs.initially(int, value) }, { template: true }];
  const tag = (options) => [{ A: int }, {}, [defineTag('FTag', options)]];

  test('is the same for the same declarations, built ahead of time or on first use', () => {
    expect(createRegistry(POND).layoutHash).toBe(pondRegistry.layoutHash);
    expect(pondRegistry.layoutOf(fish)).toBe(pondRegistry.layoutOf(fish));
  });

  test.each([
    ['a new field', [{ A: int }], [{ A: int, B: int }]],
    ['the order of a row', [{ A: int, B: int }], [{ B: int, A: int }]],
    ['a type', [{ A: int }], [{ A: float }]],
    ['a field that joins the hash', [{ A: int }], [{ A: hashed(int) }]],
    ["an enumeration's order", [mood('on', 'off')], [mood('off', 'on')]],
    ['a template value, which no snapshot holds', template(1), template(2)],
    ['a tag that joins the hash', tag({}), tag({ hashed: true })],
  ])('changes with %s', (_, before, after) => {
    expect(hashWith(...after)).not.toBe(hashWith(...before));
  });
});

test('the listing covers every group, both lists of excuses, and each field on each kind', () => {
  const { fields, ...listing } = ecs.listRegistry(pondRegistry);
  expect(listing).toMatchObject({
    snapshot: {
      shared: { FSpecies: ['Name'] },
      fish: { FRoute: ['Stops', 'Prey'] },
      crumbs: { FFloating: ['Drift'], FSinking: ['Depth'] },
    },
    hash: { fish: { FSwimming: FSwimming.hashOrder, FRoute: ['StopCount'] } },
    snapshotTags: ['FHookedTag', 'FFedTag'],
    hashTags: ['FHookedTag'],
    excludedFragments: { FScales: 'comes from the template and never changes' },
    excludedFields: { 'FSwimming.SpriteId': 'each peer numbers its own sprites' },
    world: { FFeeder: ['bEnable'] },
  });
  expect(fields.filter((field) => !field.saved || !field.simulation)).toEqual([
    { name: 'FSwimming.Shimmer', path: 'fish.*.FSwimming.Shimmer', saved: true, simulation: false },
    { name: 'FRoute.StopCount', path: 'fish.*.FRoute.StopCount', saved: false, simulation: true },
  ]);
});

test('the shared group has no rows until a shared fragment is given one', () => {
  expect(ecs.listRegistry(registryOf(crumbs)).snapshot.shared).toEqual({});
});

test('an entity has exactly one of a required set of variants', () => {
  const world = new ecs.World(pondRegistry, { seed: 1 });
  const message = 'Each of the crumbs has exactly one of FFloating, FSinking.';
  expect(() => world.spawn(crumbs)).toThrow(message);
  expect(() => world.spawn(crumbs, [FFloating, FSinking])).toThrow(message);
  expect(world.spawn(crumbs, [FSinking]).FFloating).toBeUndefined();
});
