import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { treeToShow } from './copies.js';
import { Graph } from './graph.js';
import { Skeleton } from './skeleton.js';
import { digestState, StateReader } from './state-reader.js';
import { compareStates } from './testing/compare-states.js';

const SECRET = Symbol('secret');
class Unit {
  act() {}
}

/** Each sort of object: how it is made, how it holds its leaf, and how it holds a link. */
const field = (key) => (object, value) => Reflect.set(object, key, value);
const linkField = (object, target, at) => Reflect.set(object, 'abc'[at], target);
const SORTS = [
  [() => ({}), field('leaf'), linkField],
  [() => new Unit(), field('leaf'), linkField],
  [() => ({}), field(SECRET), linkField],
  [
    () => Object.create({}),
    (object, leaf) => field('leaf')(Object.getPrototypeOf(object), leaf),
    linkField,
  ],
  [() => [], field(0), (list, target, at) => field(at + 1)(list, target)],
  [() => [], field('leaf'), (list, target, at) => field(at)(list, target)],
  [() => ({}), (object, leaf) => field('bytes')(object, Int32Array.of(0, leaf)), linkField],
  [() => new Map(), (map, leaf) => map.set('leaf', leaf), (map, target, at) => map.set(at, target)],
  [() => new Map(), (map, leaf) => map.set('leaf', leaf), (map, target, at) => map.set(target, at)],
  [() => ({ friends: new Set() }), field('leaf'), ({ friends }, target) => friends.add(target)],
];

/** Nodes with distinct links, as numbers. Few sorts and leaves occur in one plan, so that nodes are often alike. */
const plan = fc
  .record({
    sorts: fc.array(fc.nat(SORTS.length - 1), { minLength: 1, maxLength: 3 }),
    isAcyclic: fc.boolean(),
    nodes: fc.array(fc.tuple(fc.nat(), fc.nat(1), fc.array(fc.nat(), { maxLength: 3 })), {
      minLength: 1,
      maxLength: 12,
      size: 'max',
    }),
  })
  .map(({ sorts, isAcyclic, nodes }) =>
    nodes.map(([sort, leaf, links], index) => {
      const first = isAcyclic ? index + 1 : 0;
      const targets =
        first < nodes.length ? links.map((link) => first + (link % (nodes.length - first))) : [];
      return { sort: sorts[sort % sorts.length], leaf, links: [...new Set(targets)] };
    }),
  );

/** With `picks`, each node is made twice, links lead to either twin, and all is inserted in reverse. */
function build(nodes, picks) {
  const twins = nodes.map(({ sort }) => [SORTS[sort][0](), SORTS[sort][0]()]);
  let picked = 0;
  for (const [index, { sort, leaf, links }] of nodes.entries()) {
    const [, setLeaf, setLink] = SORTS[sort];
    for (const object of twins[index]) {
      const steps = links.map(
        (to, at) => () => setLink(object, twins[to][picks?.[picked++ % picks.length] ?? 0], at),
      );
      steps.unshift(() => setLeaf(object, leaf));
      for (const step of picks ? steps.reverse() : steps) step();
    }
  }
  return twins[0][0];
}

function reachable(nodes) {
  const seen = new Set([0]);
  for (const node of seen) for (const to of nodes[node].links) seen.add(to);
  return [...seen];
}

const picks = fc.array(fc.nat(1), { minLength: 1 });
const check = (property) => fc.assert(property, { seed: 1, numRuns: 600 });

describe('a generated graph of objects', () => {
  it('equals a faithful copy, whatever that shares and in whatever order', () => {
    check(
      fc.property(plan, picks, (nodes, twins) => {
        expect(compareStates(build(nodes), build(nodes, twins)).paths).toEqual([]);
      }),
    );
  });

  it('has another digest when any one leaf changes, and the diff names that leaf', () => {
    check(
      fc.property(plan, fc.nat(), (nodes, pick) => {
        const places = reachable(nodes);
        const place = places[pick % places.length];
        const changed = nodes.with(place, { ...nodes[place], leaf: 77 });
        const { differences } = compareStates(build(nodes), build(changed));
        expect(differences.map(({ values }) => values[1].text)).toContain('77');
      }),
    );
  });

  it('has the same digest as another exactly when the diff finds nothing', () => {
    const outcomes = new Set();
    check(
      fc.property(plan, fc.nat(), fc.nat(), (nodes, from, to) => {
        // Moving a link among nodes that are much alike often changes nothing.
        const alike = nodes.map((node) => ({ ...node, sort: nodes[0].sort % 7 }));
        const node = alike[from % alike.length];
        const links = node.links.map((link, at) => (at === 0 ? to % alike.length : link));
        const moved = alike.with(from % alike.length, { ...node, links });
        outcomes.add(compareStates(build(alike), build(moved)).paths.length > 0);
      }),
    );
    expect(outcomes.size).toBe(2);
  });
});

function doublyLinked(length, changedAt) {
  const head = { hp: 1 };
  for (let index = 1, previous = head; index < length; index++) {
    previous = previous.next = { hp: index === changedAt ? 2 : 1, previous };
  }
  return { head };
}

it('names a place in a list of 20,000 equal nodes with a short path', () => {
  const { differences } = compareStates(doublyLinked(20_000), doublyLinked(20_000, 14_000));
  expect(differences).toMatchObject([{ path: 'head.next×14000.hp', pattern: 'head.next.next.hp' }]);
});

it('leaves out the middle of a long path', () => {
  const chain = (leaf) =>
    Array.from({ length: 5000 }).reduce((inner) => ({ kids: [inner] }), { leaf });
  expect(compareStates(chain(1), chain(2)).paths).toEqual([
    `${'kids.0.'.repeat(12)}….0.${'kids.0.'.repeat(3)}leaf`,
  ]);
});

it.each([
  ['2^200 paths', (leaf) => Array.from({ length: 200 }).reduce((inner) => [inner, inner], [leaf])],
  [
    '200 units that all know each other',
    (leaf) => {
      const units = Array.from({ length: 200 }, (_, id) => ({ id, hp: id === 150 ? leaf : 0 }));
      for (const unit of units) unit.known = new Set(leaf === 1 ? units : units.toReversed());
      return units[0];
    },
  ],
])('finds the one difference among %s', (_, make) => {
  expect(compareStates(make(1), make(1)).paths).toEqual([]);
  expect(compareStates(make(1), make(2)).paths).toHaveLength(1);
});

it('sees that two objects in cycles have swapped their targets', () => {
  const fight = (targets) => {
    const units = targets.map((_, id) => ({ id }));
    for (const unit of units) unit.target = units[targets[unit.id]];
    return { units };
  };
  const { paths } = compareStates(fight([2, 3, 0, 1]), fight([3, 2, 0, 1]));
  expect(paths).not.toEqual([]);
});

function houses(skill, glow = 0) {
  const house = { units: [] };
  house.units.push({ owner: house, skill, glow });
  return { houses: [house], selected: house.units[0] };
}

it('names a field in a cycle once, by its shortest path', () => {
  expect(compareStates(houses(1), houses(2)).paths).toEqual(['selected.skill']);
});

it('ignores a field of an object in a cycle on every path', () => {
  const ignore = ['houses.*.units.*.glow'];
  expect(compareStates(houses(1, 1), houses(1, 2), { ignore }).paths).toEqual([]);
  expect(compareStates(houses(1, 1), houses(2, 2), { ignore }).paths).toEqual(['selected.skill']);
});

it('shows a cycle as a tree', () => {
  expect(treeToShow(new StateReader({ exact: false }).copy(houses(1)), false)).toEqual({
    houses: [{ units: ['(same as selected)'] }],
    selected: { owner: '(same as houses.0)', skill: 1, glow: 0 },
  });
});

it('refuses a vast state, and says beforehand that reading takes time', () => {
  let warnings = 0;
  const read = (state) => () => digestState(state, { exact: false, onLarge: () => warnings++ });
  expect(read({ cells: new Array(20_000_001) })).toThrow(
    'passes the limit of 20,000,000 values at cells.',
  );
  expect(read({ cells: new Array(300_000).fill(0) })).not.toThrow();
  expect(warnings).toBeGreaterThan(0);
});

it('refuses objects without end', () => {
  const endless = () => ({
    get next() {
      return endless();
    },
  });
  const graph = new Graph(endless(), { objectsMax: 50 });
  expect(() => new Skeleton(false).read(graph, false)).toThrow(/limit of .* objects at next×\d+/);
});

it('ignores by path where there is no cycle, so that sharing does not count', () => {
  const state = (unit, selected = unit) => ({ units: [unit], selected });
  const pathsOf = (...states) => compareStates(...states, { ignore: ['units.*.glow'] }).paths;
  expect(pathsOf(state({ glow: 1 }), state({ glow: 2 }, { glow: 1 }))).toEqual([]);
  expect(pathsOf(state({ glow: 1 }), state({ glow: 2 }))).toEqual(['selected.glow']);
});

it('has the same order as another exactly when the diff finds nothing', () => {
  const outcomes = new Set();
  check(
    fc.property(plan, picks, (nodes, twins) => {
      const { paths } = compareStates(build(nodes), build(nodes), { order: true });
      expect(paths).toEqual([]);
      const distinct = nodes.map((node, leaf) => ({ ...node, leaf }));
      const reversed = compareStates(build(distinct), build(distinct, twins), { order: true });
      expect(reversed.paths.filter((path) => !path.endsWith('(order)'))).toEqual([]);
      outcomes.add(reversed.paths.length > 0);
    }),
  );
  expect(outcomes.size).toBe(2);
});

it.each([
  ['grows', (units) => units.push(...units.map((unit) => ({ ...unit })))],
  ['gains a cycle', (units) => Object.assign(units[3], { units })],
  ['gains a function', (units) => Object.assign(units[3], { act() {} })],
  ['gains a subnormal', (units) => Object.assign(units[3], { id: 5e-324 })],
  ['starts to share much', (units) => units.fill(Array(500).fill(1))],
  [
    'gains a long chain',
    (units) =>
      units.push(
        Array(90)
          .fill()
          .reduce((next) => ({ next }), {}),
      ),
  ],
])('reads a large tree as it did at first, also once it %s', (_, change) => {
  const units = Array.from({ length: 900 }, (_, id) => Object.assign(new Unit(), { id, at: [id] }));
  const reader = new StateReader({ exact: false });
  const outline = ({ classes, ...rest }) => [rest, classes?.digest, classes?.places.toSorted()];
  for (const step of [() => {}, change]) {
    step(units);
    const first = outline(digestState({ units }, { exact: false }));
    for (let turn = 0; turn < 3; turn++) expect(outline(reader.digest({ units }))).toEqual(first);
  }
});

it('counts the work of a reading, and names where most of it goes', () => {
  const world = { tiles: new Uint8Array(1 << 20), units: [] };
  for (let id = 0; id < 50; id++) world.units.push({ id, world, position: { x: id, y: 0 } });
  const reader = new StateReader({ exact: false });
  const works = Array.from({ length: 5 }, () => reader.digest(world).work);
  expect(new Set(works).size).toBe(1);
  const [tiles, units] = reader.heaviestPaths(world);
  expect([tiles.pattern, units.pattern]).toEqual(['tiles', 'units.*']);
  world.tiles = new Uint8Array();
  expect(reader.digest(world).work / works[0]).toBeCloseTo(1 - tiles.share, 2);
});
