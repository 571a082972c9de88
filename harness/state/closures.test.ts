import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { scratchFolder } from '../differences/testing/run-probes.js';
import { bundleSubject } from '../load/bundle-subject.js';
import { writeProject } from '../load/testing/write-project.js';
import { declarations } from './declarations.js';
import { digestState } from './state-reader.js';
import { compareStates } from './testing/compare-states.js';

// Each makes an object with a `roll`, which changes nothing but a variable.
const MAKERS = {
  arrow: ['seed', '(seed) => ({ roll: () => seed++ })'],
  method: ['seed', '(seed) => ({ roll() { return seed += 2; } })'],
  hoisted: ['seed', '(seed) => { return { roll }; function roll() { [seed] = [seed + 1]; } }'],
  helper: ['seed', '(seed) => { const next = () => seed++; return { roll: () => next() % 6 }; }'],
  words: ['s.0', '(seed) => { const s = new Uint32Array([seed]); return { roll: () => s[0]++ }; }'],
  record: ['s.seed', '(seed) => { const s = { seed }; return { roll: () => s.seed++ }; }'],
  shadowed: ['n', '() => { let n = 0; { let n = 5; return { roll: () => n++ }; } }'],
  nested: ['s.at.n', '(n) => { const s = { at: { n } }; return { roll: () => s.at.n++ }; }'],
  lent: ['s.0', '(n) => { const s = wordsFrom(n); return { roll: () => advance(s) }; }'],
  alias: [
    's.0.n',
    '(n) => { const s = [{ n }]; return { roll() { for (const x of s) x.n++; } }; }',
  ],
  apart: [
    's.w.0',
    '(n) => { const s = { w: [n] }; return { roll() { const { w } = s; w[0]++; } }; }',
  ],
  picked: [
    's.1.n',
    '(n) => { const s = new Map([[1, { n }]]); return { roll: () => s.get(1).n++ }; }',
  ],
  instance: ['rng.n', '(n) => { const rng = new Rng(n); return { roll: () => rng.next() % 6 }; }'],
  given: ['rng.n', '(n) => diceOf(new Rng(n))'],
  bound: ['rng.n', '(n) => { const rng = new Rng(n); return { roll: rng.next.bind(rng) }; }'],
  boundArgument: ['s.0', '(n) => { const s = [n]; return { roll: advance.bind(null, s) }; }'],
  boundClosure: ['n', '(n) => ({ roll: function () { return n++; }.bind(null) })'],
  field: ['this.n', '() => ({ roll: new Dice().roll })'],
  computed: ['n', '(n) => ({ [ROLL]() { return n++; } })'],
  branch: ['n', '(n) => { if (n) return n > 0 ? { roll: () => n++ } : 0 }'],
};
const RULES = `let turn = 0;
  const ROLL = 'roll', CARDS = [{ cost: 1 }], words = new Uint32Array(1), scratch = { x: 0 };
  class Rng { constructor(n) { this.n = n; } next() { return this.n++; } }
  class Dice { n = 0; roll = () => this.n++; }
  class World {
    timers = [];
    constructor(seat) { this.seat = seat; }
    spawn = () => this.timers.push(this.spawn, () => this.spawn(), this.end.bind(this));
    end() {}
  }
  const diceOf = (rng) => ({ roll: () => rng.next() });
  const unitIn = (world) => ({ die: () => world.end() });
  function wordsFrom(n) { const made = Uint32Array.of(n); return made; }
  const stamp = () => turn++, stampTwice = () => stamp() + stamp(), ticket = ((n) => () => n++)(0);
  const { abs } = Math, double = (n) => 2 * abs(n);
  function advance(s) { return s[0]++; }
  const rules = {
    ${Object.entries(MAKERS).map(([name, [, code]]) => `${name}: ${code}`)},
    inModule: () => ({ roll: () => turn++ }),
    wordsInModule: () => ({ roll: () => words[0]++ }),
    helped: () => ({ stamp: () => stampTwice(), ticket: () => ticket(), pure: () => double(1) }),
    scratching: (n) => ({ roll() { scratch.x = n; scratch.x *= 2; } }),
    game(seat) {
      const world = new World(seat), view = { seat, frames: 0 }, unit = unitIn(world);
      world.spawn();
      const draw = () => view.frames++, end = () => world.end();
      return { step() {}, state: () => ({ timers: world.timers, frames: view.frames, unit, draw, end }) };
    },
    seen(n) {
      const costs = { n }, dice = new Dice(), path = Array.from('ab'), stepOn = (list) => () => list.pop();
      return { plain: () => 1, constant: () => costs.n + n, round: Math.round,
        card: () => CARDS.find(Boolean), path, step: stepOn(path), dice, roll: () => dice.roll() };
    },
    logging: (name) => { const log = []; return { roll: () => { log.push(name); } }; },
    named: (n) => { const roll = () => n++; return roll.name; },
    keyless: (store) => new Proxy({}, { get: (_, key) => store[key] }),
    listing: () => new Proxy({}, { get: Reflect.get, ownKeys: (target) => Reflect.ownKeys(target) }),
    dig: (terrain) => { terrain.treasure = 1; },
    Stat: class { base = 1; bonus = 0; get value() { return this.base; } set value(n) { this.base = n; } },
  };`;

const load = async (files) => {
  const folder = await writeProject(scratchFolder, files);
  const bundle = await bundleSubject(join(folder, Object.keys(files)[0]), scratchFolder);
  return createRequire(import.meta.url)(bundle).default;
};

describe.each([
  ['an ES module', 'rules.mjs', 'export default rules;'],
  ['CommonJS that is not strict', 'rules.cjs', 'module.exports = rules;'],
])('in %s', async (_, file, ending) => {
  const rules = await load({ [file]: RULES + ending });
  const { fieldNames } = declarations();

  it.each(Object.entries(MAKERS))('a captured variable is state (%s)', (name, [path]) => {
    const [first, second] = [rules[name](1), rules[name](1)];
    expect(compareStates(first, second).paths).toEqual([]);
    second.roll();
    expect(compareStates(first, second).paths).toEqual([`roll.${path}`]);
    expect(compareStates(first, second, { ignore: [`roll.${path}`] }).paths).toEqual([]);
  });

  it.each(['inModule', 'wordsInModule'])('so is a variable of the module (%s)', (name) => {
    const state = rules[name]();
    const before = digestState(state, { exact: false }).digest;
    state.roll();
    expect(digestState(state, { exact: false }).digest).not.toBe(before);
  });

  it('a constant is not, nor is a list that the function only adds to', () => {
    const [first, second] = [rules.logging('a'), rules.logging('b')];
    second.roll();
    expect(compareStates(first, second).paths).toEqual([]);
  });

  it("the module's scratch space is not, and the function is named", () => {
    const state = rules.scratching(3);
    const before = digestState(state, { exact: false }).digest;
    state.roll();
    expect(digestState(state, { exact: false }).digest).toBe(before);
    expect([...compareStates(state, state).reader.functions]).toEqual(['roll']);
  });

  it("a function is named whose helper changes the module's variables", () => {
    const { reader } = compareStates(rules.helped(), rules.helped());
    expect([...reader.functions]).toEqual(['stamp', 'ticket']);
  });

  it('a world of which the state shows a part is not compared', () => {
    const { paths, reader } = compareStates(rules.game(0).state(), rules.game(1).state());
    expect(paths).toEqual([]);
    expect([...reader.functions].sort()).toEqual(['draw', 'end', 'timers.*', 'unit.die']);
  });

  it('a function that changes nothing outside the state is not named', () => {
    expect([...compareStates(rules.seen(1), rules.seen(1)).reader.functions]).toEqual([]);
  });

  it('a function keeps its name', () => expect(rules.named(1)).toBe('roll'));

  it('a Proxy that hides its keys is refused, and one that is just empty is not', () => {
    const read = (bank) => () => digestState({ bank }, { exact: false });
    expect(read(rules.keyless({ gold: 1 }))).toThrow('holds a Proxy that lists no keys at bank');
    expect(read(rules.listing())).not.toThrow();
  });

  it("the game's own class with a `value` has its fields compared", () => {
    const raised = Object.assign(new rules.Stat(), { bonus: 1 });
    expect(compareStates(new rules.Stat(), raised).paths).toEqual(['bonus']);
  });

  it('a browser learns which fields a typed array may have', () => {
    expect(fieldNames).toContain('treasure');
  });
});

it("each of seedrandom's generators is state", async () => {
  const path = JSON.stringify(createRequire(import.meta.url).resolve('seedrandom'));
  const seedrandom = await load({
    'game.mjs': "export { default } from './node_modules/seeded/index.js';",
    'node_modules/seeded/index.js': `module.exports = require(${path});`,
  });
  const { alea, xor128, xorwow, xorshift7, xor4096, tychei } = seedrandom;
  for (const make of [seedrandom, alea, xor128, xorwow, xorshift7, xor4096, tychei]) {
    const [first, second] = [make('a'), make('a')];
    expect(compareStates(first, second).paths).toEqual([]);
    second();
    expect(compareStates(first, second).paths).not.toEqual([]);
  }
});

it("a generator that only a library's function changes is state", async () => {
  const from = (name) => JSON.stringify(fileURLToPath(import.meta.resolve(`pure-rand/${name}`)));
  const dice = await load({
    'game.mjs': `import { mersenne } from ${from('generator/mersenne')};
      import { uniformInt } from ${from('distribution/uniformInt')};
      export default (seed) => { const rng = mersenne(seed); return () => uniformInt(rng, 1, 6); };`,
  });
  const [first, second] = [dice(1), dice(1)];
  expect(compareStates(first, second).paths).toEqual([]);
  second();
  expect(compareStates(first, second).paths).toContain('rng.index');
});

it("the counters of a library's CommonJS module are no state", async () => {
  const stamp = await load({
    'game.mjs': "export { default } from 'stamp';",
    'node_modules/stamp/index.js': 'var calls = 0; module.exports = function () { calls++; };',
  });
  const before = digestState({ stamp }, { exact: false }).digest;
  stamp();
  expect(digestState({ stamp }, { exact: false }).digest).toBe(before);
});

it("a library's generator is state, and the counters of its module are not", async () => {
  const dice = await load({
    'game.mjs': "import { dice } from 'dice'; export default dice;",
    'node_modules/dice/package.json': '{ "type": "module", "main": "index.js" }',
    'node_modules/dice/index.js': `let calls = 0;
      class Core { n = 0; next() { return this.n++; } }
      export const dice = () => { const core = new Core(); return () => (calls++, core.next()); };`,
  });
  const [first, second] = [dice(), dice()];
  second();
  expect(compareStates(first, second).paths).toEqual(['core.n']);
  expect(Object.keys(compareStates(first, first).reader.copy(first).root)).toEqual(['core']);
});
