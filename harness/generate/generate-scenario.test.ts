import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Dice } from '../contract/dice.js';
import { fresh, ref } from '../contract/labels.js';
import { danglingLabels } from '../load/label-slots.js';
import { generateScenario, withFaults } from './generate-scenario.js';
import { fakeSource } from './testing/fake-subject.js';

const RECIPE = { differences: ['local-commands', 'history', 'frames'] };
const generate = (source, count = 200, recipe = RECIPE) =>
  Array.from({ length: count }, (_, index) =>
    generateScenario(source, recipe, new Dice(`${index}`)),
  );
const source = fakeSource();
const scenarios = generate(source);
const shareOf = (holds) => scenarios.filter(holds).length / scenarios.length;
const argsOf = (all) => all.flatMap(({ commands }) => commands.map(({ args }) => args));

test('equal keys give equal scenarios, and other keys others', () => {
  expect(generate(source, 20)).toEqual(scenarios.slice(0, 20));
  expect(new Set(scenarios.map((scenario) => JSON.stringify(scenario))).size).toBe(200);
});

test('commands are in tick order, within the match, and name only what was made', () => {
  for (const match of scenarios.flatMap((scenario) => [scenario, ...scenario.history])) {
    for (const list of [match.commands, match.localCommands ?? []]) {
      const ticks = list.map(({ tick }) => tick);
      expect(ticks).toEqual(ticks.toSorted((a, b) => a - b));
      expect(ticks.every((tick) => tick >= 1 && tick <= match.ticks)).toBe(true);
    }
    expect(danglingLabels(match, source.labels).size).toBe(0);
    expect(match.commands.map(({ type }) => type)).not.toContain('haunt');
  }
});

test('scenarios vary their types, and have bursts, quiet stretches and coincident values', () => {
  const typesOf = ({ commands }) => [...new Set(commands.map(({ type }) => type))].sort().join();
  const xsOf = ({ commands }) => commands.flatMap(({ args }) => args.x ?? []);
  expect(new Set(scenarios.map(typesOf))).toEqual(
    new Set(['', 'spawn', 'equip,spawn', 'equip,spawn,use']),
  );
  expect(
    shareOf(({ commands }) => commands.some(({ tick }, at) => tick === commands[at + 2]?.tick)),
  ).toBeGreaterThan(0.4);
  expect(shareOf(({ commands, ticks }) => ticks - commands.at(-1)?.tick > 100)).toBeGreaterThan(
    0.15,
  );
  expect(
    shareOf((scenario) => new Set(xsOf(scenario)).size < xsOf(scenario).length),
  ).toBeGreaterThan(0.15);
});

test('aimed values stay within their arbitraries, and floats are not all tiny', () => {
  const arbitrary = fc.record({
    odd: fc.integer({ min: 7, max: 999 }).filter((value) => value % 2 === 1),
    speed: fc.double({ min: -100, max: 100, noNaN: true }),
    size: fc.float({ min: 0, max: 8, noNaN: true }),
    big: fc.bigInt({ min: 5n, max: 2n ** 70n }),
  });
  const all = argsOf(generate(fakeSource({ commands: { set: arbitrary } }), 60));
  expect(all.filter((args) => !arbitrary.canShrinkWithoutContext(args))).toEqual([]);
  for (const key of ['speed', 'size']) {
    expect(all.filter((args) => Math.abs(args[key]) > 0.01).length / all.length).toBeGreaterThan(
      0.3,
    );
  }
});

test('labels that exist from the start are named, and never made again', () => {
  const all = argsOf(generate(fakeSource({ labels: { unit: ['unit#1', 'hero'] } }), 40));
  expect(all.map(({ owner }) => owner)).toContain('hero');
  expect(all.map(({ id }) => id)).not.toContain('unit#1');
});

test('a command that wants two distinct things gets them', () => {
  const pair = fc.tuple(ref('unit'), ref('unit')).filter(([a, b]) => a !== b);
  const duels = argsOf(
    generate(fakeSource({ commands: { spawn: fresh('unit'), duel: pair } }), 20),
  ).filter(Array.isArray);
  expect(duels.length).toBeGreaterThan(20);
  expect(duels.flat().every((label) => /^unit#\d+$/.test(label))).toBe(true);
});

test('a scenario with faults has exactly one', () => {
  const wounding = fakeSource({ faults: { wound: ref('unit') } });
  const faulty = generate(wounding, 60).map((one, at) =>
    withFaults(wounding, one, false, new Dice(`${at}`)),
  );
  const kinds = faulty
    .filter(({ commands }) => commands.length > 0)
    .map(({ commands, faults }) =>
      [...commands.flatMap(({ fault }) => fault ?? []), ...faults.map(({ type }) => type)].join(),
    );
  expect(new Set(kinds)).toEqual(new Set(['missed', 'doubled', 'wound']));
});
