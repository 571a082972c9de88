import { expect, test } from 'vitest';
import { FDeterminism } from '../agents/fragments/identity.js';
import { agents } from '../agents/kind.js';
import { projectiles } from '../projectiles/kinds.js';
import {
  FDamage_Beam,
  FDamage_Point,
  FDebuff_Beam,
  FDebuff_Radial,
} from '../projectiles/payload-fragments.js';
import { startBattle } from '../testing/start-battle.js';
import {
  HOSTS,
  kindNamed,
  layoutNamed,
  listing,
  OBSTACLES,
  worldWith,
} from './testing/blank-world.js';

const rowsOf = (group) => Object.keys(listing.hash[group]);

test('every agent has the whole agent group, so none can be left out of a snapshot', () => {
  const agent = startBattle().spawn();
  expect(Object.keys(listing.snapshot.agent).filter((name) => !agent[name])).toEqual([]);
  expect(agents.wholeGroup).toBe('agent');
});

test('every hashed fragment and tag is saved too, and only PathFingerprint is recomputed', () => {
  const saved = Object.assign({}, ...Object.values(listing.snapshot));
  const unsaved = Object.values(listing.hash)
    .flatMap((rows) => Object.entries(rows))
    .flatMap(([name, fields]) => fields.filter((field) => !saved[name].includes(field)));
  expect(unsaved).toContain('PathFingerprint');
  expect(unsaved).toEqual(
    listing.fields.filter((one) => !one.saved).map(({ name }) => name.split('.')[1]),
  );
  expect(listing.snapshotTags).toEqual(expect.arrayContaining(listing.hashTags));
});

test('appearing, dying and destroying are tag bits 0, 1 and 2', () => {
  const masks = layoutNamed('agents').markers.map(({ marker, mask }) => [marker.name, mask]);
  expect(masks.slice(0, 3)).toEqual([
    ['FAppearingTag', 1],
    ['FDyingTag', 2],
    ['FDestroyingTag', 4],
  ]);
});

test('a fragment in several hash groups has the same row in each', () => {
  const rows = Object.values(listing.hash).flatMap((group) => group.FDeterminism?.join() ?? []);
  expect(rows.length).toBeGreaterThan(1);
  expect(new Set(rows)).toEqual(new Set([FDeterminism.hashOrder.join()]));
});

test('a host is hashed from its configuration, hierarchy and stream, and an effect from no transform', () => {
  for (const [kind, config] of Object.entries(HOSTS)) {
    expect(rowsOf(kind.slice(0, -1)).slice(0, 3)).toEqual([
      config,
      'FHostHierarchy',
      'FDeterminism',
    ]);
  }
  expect(rowsOf('fxEntity')).not.toContain('FLocating');
});

test('a movement variant is folded after the common rows, and is never one of them', () => {
  for (const name of ['projectiles', 'loot']) {
    const { hash, fragments, variants } = layoutNamed(name).kind;
    const [common, last] = Object.values(hash);
    expect(fragments).toEqual(expect.arrayContaining(common));
    expect(last).toEqual(expect.arrayContaining(variants[0].of));
  }
});

test('the groups of projectiles and loot hold their hosts too, and an obstacle has one shape', () => {
  expect(listing.snapshot.projectile).toHaveProperty('FProjectileConfig_Final');
  expect(listing.snapshot.loot).toHaveProperty('FLootConfig_Final');
  for (const [kind, own] of Object.entries(OBSTACLES)) {
    const { entity } = worldWith(kind);
    expect(Object.values(OBSTACLES).filter((name) => entity[name])).toEqual([own]);
  }
});

test('a projectile has one movement, one damage and one debuff variant at most', () => {
  const { world } = worldWith('projectiles');
  const [interped, ballistic] = projectiles.variants[0].of;
  for (const pair of [
    [interped, ballistic],
    [FDamage_Point, FDamage_Beam],
    [FDebuff_Radial, FDebuff_Beam],
  ]) {
    expect(() => world.spawn(projectiles, pair)).toThrow(/at most one of/);
  }
  const mixed = world.spawn(projectiles, [ballistic, FDamage_Point, FDebuff_Beam]);
  expect(world.all(projectiles)).toContain(mixed);
});

test('loot has exactly one way to spawn, and a debuff is an entity of exactly one kind', () => {
  const { world } = worldWith('loot');
  for (const name of ['loot', 'debuffs']) {
    expect(() => world.spawn(kindNamed(name))).toThrow(/exactly one of/);
  }
  expect(world.size).toBe(1);
});

test('every exclusion has its reason', () => {
  const reasons = Object.values({ ...listing.excludedFragments, ...listing.excludedFields });
  expect(reasons.length).toBeGreaterThanOrEqual(30);
  expect(reasons.filter((reason) => !reason.trim())).toEqual([]);
});
