import { createRequire } from 'node:module';
import { join } from 'node:path';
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
  branch: ['n', '(n) => { if (n) return n > 0 ? { roll: () => n++ } : 0 }'],
};
const RULES = `let turn = 0;
  const rules = {
    ${Object.entries(MAKERS).map(([name, [, code]]) => `${name}: ${code}`)},
    inModule: () => ({ roll: () => turn++ }),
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

  it('so is a variable of the module', () => {
    const state = rules.inModule();
    const before = digestState(state, { exact: false }).digest;
    state.roll();
    expect(digestState(state, { exact: false }).digest).not.toBe(before);
  });

  it('a constant is not, nor is a list that the function only adds to', () => {
    const [first, second] = [rules.logging('a'), rules.logging('b')];
    second.roll();
    expect(compareStates(first, second).paths).toEqual([]);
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
