import { expect, test } from 'vitest';
import { FieldAudit } from './field-audit.js';
import { FFeeder, fish } from './fixtures/pond.js';
import * as ecs from './index.js';
import { emptyPond, SPECIFIED, stockPond } from './testing/stock-pond.js';

const findingsIn = (world) => new FieldAudit().run(world);

test('registered and excused fields may change freely', () => {
  const { world, carp } = stockPond();
  Object.assign(carp.FSwimming, { Speed: 3, Shimmer: 1, SpriteId: 4 });
  expect(findingsIn(world)).toEqual([]);
});

test('the first run reports an unregistered field, with the line to add', () => {
  const { world, carp } = stockPond();
  carp.FSwimming.Hunger = 0.5;
  expect(findingsIn(world)).toEqual([
    "FSwimming.Hunger is written, but not registered. Add `Hunger: float,` to the fields of FSwimming, or `Hunger: excused(float, 'why peers may differ in it'),`.",
  ]);
});

test.each([
  [true, 'bool'],
  [3, 'int'],
  [{ x: 0, y: 0, z: 0 }, 'vector'],
  [[1.5], 'list(float, 8)'],
])('for %j the line has the type %s', (value, type) => {
  const { world } = stockPond();
  world.globals.get(FFeeder).Extra = value;
  expect(findingsIn(world)[0]).toContain(`Add \`Extra: ${type},\` to the fields of FFeeder`);
});

test('an unregistered fragment or tag is reported, with its kind', () => {
  const { world, carp } = stockPond();
  Object.assign(carp, { FGills: { Count: 2 }, FAsleepTag: true });
  expect(findingsIn(world)).toEqual([
    expect.stringContaining('`attachments: [{ kind: fish, fragment: FGills }],`'),
    expect.stringContaining('`attachments: [{ kind: fish, marker: FAsleepTag }],`'),
  ]);
});

test('reading a fragment that was never attached fails at once, with the line to add', () => {
  const FGills = ecs.defineFragment('FGills', { fields: { Count: ecs.int } });
  const { world, carp } = stockPond();
  expect(() => carp.get(FGills)).toThrow(
    'FGills is not registered on fish. Add `attachments: [{ kind: fish, fragment: FGills }],`.',
  );
  expect(() => world.globals.get(FGills)).toThrow('Add `worldFragments: [FGills],`.');
});

test('it sees every entity, one that was set at spawn and died before the run included', () => {
  const world = emptyPond();
  const school = Array.from({ length: 50 }, () => world.spawn(fish));
  school[37].FSwimming.Hunger = 1;
  world.destroy(school[37]);
  world.advanceTick();
  expect(findingsIn(world)).toHaveLength(1);
});

test('an unregistered value does not pass to the next match with its pooled record', () => {
  const { world, carp } = stockPond();
  carp.FSwimming.Hunger = 1;
  world.dispose();
  expect(carp.FSwimming).not.toHaveProperty('Hunger');
});

test('template data may not change until it is registered', () => {
  const { world, pike } = stockPond();
  pike.FScales.Thickness = 3;
  expect(findingsIn(world)).toEqual([
    expect.stringMatching(/^FScales\.Thickness has changed on fish.*Remove the excuse of FScales/),
  ]);
});

test('that goes for a shared fragment too, unless a restore hook works the value out', () => {
  const FSize = ecs.defineSharedFragment('FSize', { template: true, fields: { Metres: ecs.int } });
  const findingsWith = (restore) => {
    const ants = ecs.defineKind({ name: 'ants', fragments: [FSize], hash: {}, restore });
    const world = new ecs.World(ecs.createRegistry({ kinds: [ants] }), { seed: 1 });
    world.spawn(ants).set(FSize, { Metres: 2 });
    return findingsIn(world);
  };
  expect(findingsWith(undefined)).toEqual([expect.stringMatching(/^FSize\.Metres has changed/)]);
  expect(findingsWith((ant) => ant.set(FSize, { Metres: 2 }))).toEqual([]);
});

test('each field is reported once', () => {
  const { world, carp, pike } = stockPond();
  const audit = new FieldAudit();
  carp.FSwimming.Hunger = 1;
  pike.FSwimming.Hunger = 2;
  expect(audit.run(world)).toHaveLength(1);
  world.advanceTick();
  pike.FRoute.Hunger = 3;
  expect(audit.run(world)).toEqual([expect.stringMatching(/^FRoute\.Hunger/)]);
});

test('bDisableFieldRegistrationAudit turns it off', () => {
  const { world, carp } = stockPond();
  carp.FSwimming.Hunger = 1;
  expect(new FieldAudit({ bDisableFieldRegistrationAudit: true }).run(world)).toEqual([]);
});

test('FieldAuditIntervalTicks limits how often it runs', () => {
  const { world, carp } = stockPond();
  const audit = new FieldAudit({ FieldAuditIntervalTicks: 3 });
  audit.run(world);
  carp.FSwimming.Hunger = 1;
  const counts = [1, 2, 3].map(() => {
    world.advanceTick();
    return audit.run(world).length;
  });
  expect(counts).toEqual([0, 0, 1]);
});

test('it changes nothing', () => {
  const { world, pike } = stockPond();
  pike.FScales.Thickness = 3;
  const before = ecs.takeSnapshot(world, SPECIFIED);
  findingsIn(world);
  expect([ecs.takeSnapshot(world, SPECIFIED), pike.FScales.Thickness]).toEqual([before, 3]);
});

test('the survey remembers a value that lasted one tick, and does not count −0', () => {
  const world = emptyPond();
  const { watchFields, surveyFields } = ecs.auditMethods(world);
  watchFields(['Speed', 'Age', 'Mood', 'Unknown'].map((name) => `fish.*.FSwimming.${name}`));
  surveyFields();
  const { FSwimming } = world.spawn(fish);
  Object.assign(FSwimming, { Speed: -0, Age: -0, Mood: 'startled' });
  world.advanceTick();
  FSwimming.Mood = 'calm';
  expect(surveyFields().leftDefault).toEqual([false, false, true, false]);
});
