import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { scratchFolder } from '../differences/testing/run-probes.js';
import { instrumentBundle } from '../instrument/instrument-bundle.js';
import { bundleSubject } from '../load/bundle-subject.js';
import { writeProject } from '../load/testing/write-project.js';
import { compareStates } from './testing/compare-states.js';
import { MANY } from './testing/many.js';

const folder = await writeProject(scratchFolder, {
  'game.ts': `import { Compiled } from 'compiled';
    import { Archer as Other } from './other.js';
    class Archer { level = 1; reach() { return 8; } }
    class Pikeman { level = 1; reach() { return 2; } }
    class Knight { #health; constructor(health) { this.#health = health; } }
    class Paladin extends Knight { #health; constructor(a, b) { super(a); this.#health = b; } }
    function Wolf() { this.level = 1; }
    const Bear = function () { this.level = 1; };
    export default { Archer, Other, Pikeman, Knight, Paladin, Wolf, Bear, Compiled };`,
  'other.js': 'export class Archer { level = 1; reach() { return 8; } }',
  'sloppy.cjs': 'module.exports = class { #gold; constructor(gold) { this.#gold = gold; } };',
  'node_modules/compiled/package.json': '{ "type": "module", "main": "index.js" }',
  'node_modules/compiled/index.js': `var _Compiled_seed = new WeakMap();
    export class Compiled { constructor(seed) { _Compiled_seed.set(this, seed); this.id = 1; } }`,
});
const load = (bundle) => createRequire(import.meta.url)(bundle).default;
const game = load(await bundleSubject(join(folder, 'game.ts'), scratchFolder));
const { Archer, Other, Pikeman, Knight, Paladin, Wolf, Bear, Compiled } = game;
const Purse = load(await bundleSubject(join(folder, 'sloppy.cjs'), scratchFolder));

function inCycle(army) {
  const state = { army };
  state.self = state;
  return state;
}

describe.each([
  ['a tree', (army) => ({ army })],
  ['a cycle', inCycle],
])('in %s', (_, stateOf) => {
  const pathsOf = (first, second, options) =>
    compareStates(stateOf(first), stateOf(second), options).paths;

  it.each([
    ['#health', (n) => new Knight(n)],
    ['#health', (n) => new Paladin(n, 0)],
    ['#health_', (n) => new Paladin(0, n)],
    ['#gold', (n) => new Purse(n)],
    ['#_Compiled_seed', (n) => new Compiled(n)],
  ])('the private field %s is compared', (name, make) => {
    const army = (last) =>
      Array.from({ length: MANY }, (_, at) => make(at === MANY - 1 ? last : 0));
    expect(pathsOf(army(1), army(2))).toEqual([`army.${MANY - 1}.${name}`]);
    expect(pathsOf(army(1), army(1))).toEqual([]);
  });

  it.each([
    [Archer, Pikeman],
    [Archer, Other],
    [Wolf, Bear],
  ])('two classes differ, also after a restore (%#)', (First, Second) => {
    for (const mayBePlain of [false, true]) {
      const paths = pathsOf([new First(), new Second()], [new First(), new First()], {
        mayBePlain,
      });
      expect(paths).toEqual(['army.1.(class)']);
    }
    expect(pathsOf([First], [Second])).toEqual(['army.0']);
  });

  it('a plain object matches a class only after a restore', () => {
    const armies = [
      [new Archer(), new Pikeman()],
      [new Archer(), { level: 1 }],
    ];
    expect(pathsOf(...armies)).toEqual(['army.1.(class)']);
    expect(pathsOf(...armies, { mayBePlain: true })).toEqual([]);
  });

  it('the classes in a Set count, but not their order', () => {
    const setOf = (...classes) => new Set(classes.map((Made) => new Made()));
    expect(pathsOf(setOf(Archer, Pikeman), setOf(Pikeman, Archer))).toEqual([]);
    expect(pathsOf(setOf(Archer, Pikeman), setOf(Archer, Archer))).toEqual([
      'army.(member).(class)',
    ]);
  });
});

it('says where each class is declared', () => {
  const [{ values }] = compareStates(new Archer(), new Other()).differences;
  expect(values).toEqual([{ text: 'Archer (game.ts:3)' }, { text: 'Archer (other.js:1)' }]);
});

it('knows classes and private fields in a minified build', async () => {
  const entry = join(folder, 'game.ts');
  const outfile = join(await writeProject(scratchFolder, {}), 'subject.mjs');
  buildSync({
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: 'esm',
    minify: true,
    sourcemap: 'external',
  });
  await instrumentBundle(outfile, entry);
  const minified = load(outfile);
  expect(minified.Pikeman.name).not.toBe('Pikeman');
  const army = (classes) => Object.values(classes).map((Made) => new Made(1, 2));
  expect(compareStates(army(game), army(minified)).paths).toEqual([]);
});

it('knows a class that has moved, even beside one of its name', async () => {
  const [bow, sling] = ['8', '3'].map((reach) => `class Archer { reach() { return ${reach}; } }`);
  const build = async (files) =>
    load(
      await bundleSubject(join(await writeProject(scratchFolder, files), 'a.js'), scratchFolder),
    );
  const before = await build({
    'a.js': `import Other from './b.js'; ${bow} function Wolf() {} export default [Archer, Other, Wolf];`,
    'b.js': `export default ${sling}`,
  });
  const after = await build({
    'a.js': `import { Archer as Bow, Wolf } from './units/z.js'; class Monk {}\n\n${sling}
      export default [Bow, Archer, Wolf, Monk];`,
    'units/z.js': `export function Wolf() {}\nexport ${bow}`,
  });
  const army = (classes) => classes.slice(0, 3).flatMap((Made) => [Made, new Made()]);
  expect(compareStates(army(before), army(after)).paths).toEqual([]);
  expect(compareStates(new before[0](), new after[1]()).paths).toEqual(['(class)']);
});
