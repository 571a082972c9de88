import { execFileSync } from 'node:child_process';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { sample } from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withWorkbench } from '../../cli/workbench.js';
import { scratchFolder } from '../differences/testing/run-probes.js';
import { bundleSubject } from '../load/bundle-subject.js';
import { writeProject } from '../load/testing/write-project.js';
import { BRANCHES } from '../runtime/branches.js';
import { coverageOf } from './coverage.js';
import { bundleCountingDependencies } from './instrument-bundle.js';
import { notesOf } from './notes.js';

/** Bundles the first of the files. */
async function bundle(files) {
  const folder = await writeProject(scratchFolder, files);
  return { folder, path: await bundleSubject(join(folder, Object.keys(files)[0]), scratchFolder) };
}

/** Runs `body` beside the bundle in a new process, and gives the counters. */
function run(path, body) {
  const script = `const { default: game } = await import(${JSON.stringify(pathToFileURL(path).href)});
    const counts = globalThis[Symbol.for('${BRANCHES}')];
    ${body};
    console.log(JSON.stringify({ counts: [...counts], sites: counts.sites }));`;
  const seen = JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', script]));
  return { ...seen, hit: new Set([...seen.counts.keys()].filter((at) => seen.counts[at])) };
}

const filesIn = ({ lcov }, folder) =>
  lcov.match(/(?<=^SF:).*/gm).map((file) => relative(folder, file).replaceAll('\\', '/'));
const library = (name, code) => ({
  [`node_modules/${name}/package.json`]: '{ "type": "module", "main": "index.js" }',
  [`node_modules/${name}/index.js`]: code,
});
const DICE = library('dice', 'export const roll = (n) => (n ? Math.random() : 0);');

describe('the lines that count', () => {
  const RULES = library('rules', "import { roll } from 'dice'; export const play = () => roll(1);");
  const counted = async (files) => {
    const { folder, path } = await bundle({ ...files, ...RULES, ...DICE });
    return filesIn(coverageOf(path, new Set()), folder);
  };

  it('are those of the package that a subject passes its calls to, and not of its libraries', async () => {
    const subject = "import { play } from 'rules'; export default { step: () => play() };";
    expect(await counted({ 'subject.js': subject })).toEqual([
      'node_modules/rules/index.js',
      'subject.js',
    ]);
  });

  it("are in the package's own script, if its source map points elsewhere", async () => {
    const { folder, path } = await bundle({
      'subject.js': "export { play as default } from 'rules';",
      ...library('rules', 'export const play = () => 1;\n//# sourceMappingURL=index.js.map'),
      'node_modules/rules/index.js.map':
        '{ "version": 3, "sources": ["../src/a.ts"], "mappings": "AAAA" }',
    });
    expect(filesIn(coverageOf(path, new Set()), folder)).toEqual(['node_modules/rules/index.js']);
  });

  it('are not those of a library, where the project has rules of its own', async () => {
    const inline = "import { roll } from 'dice'; export default (unit) => { unit.hp -= roll(); };";
    expect(await counted({ 'subject.js': inline })).toEqual(['subject.js']);
    const subject =
      "import { roll } from 'dice'; import game from './game.js'; export default game(roll);";
    expect(await counted({ 'subject.js': subject, 'game.js': 'export default (x) => x;' })).toEqual(
      ['game.js', 'subject.js'],
    );
  });

  it('are not those of the packages beside an installed subject', async () => {
    const subject = "import './a.js'; import { roll } from 'dice'; export default roll;";
    expect(
      await counted({
        'node_modules/game/subject.js': subject,
        'node_modules/game/a.js': 'a = 1;',
      }),
    ).toEqual(['node_modules/game/a.js', 'node_modules/game/subject.js']);
  });
});

it('the functions that never ran are real ones, under their own names', async () => {
  const { path } = await bundle({
    'game.js': `import * as a from './a.js'; import b, { step } from './b.js';
      export default { play: () => Object.keys(a).length + step(), rest: b };`,
    'a.js': 'export function step() {\n}',
    'b.js':
      'export function step() {\n return 1; }\nexport default function () {}\nfunction play() {} play.x = 1;',
  });
  const { neverRan, lcov } = coverageOf(path, run(path, 'game.play()').hit);
  expect(neverRan.map(({ name, line }) => `${name}:${line}`)).toEqual([
    'step:1',
    '(anonymous):3',
    'play:4',
  ]);
  // genhtml needs a line for each function.
  for (const record of lcov.split('end_of_record')) {
    for (const [, line] of record.matchAll(/^FN:(\d+)/gm))
      expect(record).toContain(`\nDA:${line},`);
  }
});

it('a line has not run because its function was declared, or because an earlier one left', async () => {
  const { path } = await bundle({
    'game.js': `function idle() {
      }
      function work(units) {
        for (const unit of units) {
          if (unit > 0) {
            units.seen = unit;
            continue;
          }
          units.dead = unit;
        }
        if (units.seen) {
          if (units.length) return;
        }
        idle();
      }
      export default work;`,
  });
  const { lcov } = coverageOf(path, run(path, 'game([1])').hit);
  expect(lcov.match(/(?<=^DA:)\d+(?=,0$)/gm)).toEqual(['1', '9', '14']);
});

it('a function that only an arbitrary calls has run, once a value is drawn', async () => {
  const folder = await writeProject(scratchFolder, {
    'game.js': `import fc from 'fast-check';
      const toTile = (n) => n % 8;
      export default { name: 'tiles', commands: { go: fc.nat().map(toTile) }, create() {} };`,
  });
  await withWorkbench(async (load) => {
    const { bundlePath, subject } = await load(join(folder, 'game.js'));
    sample(subject.commands.go, 1);
    expect(coverageOf(bundlePath, new Set()).neverRan).toMatchObject([{ name: 'create' }]);
  });
});

const USES = `const { sin, max } = Math, now = Date.now
const crypto = require('node:crypto'), { randomInt } = crypto
const shuffle = (list, draw = Math.random) => list.sort(() => draw() - 0.5)
function own(randomInt, sin) { return [randomInt(1), sin(1)] }
exports.uses = [
  (x) => x > 5 && Math.random(),
  (x) => sin(x) + max(x, 1) + Math.sqrt(x),
  (x) => x ** 1.5 + x ** 2 + 2 ** 32,
  (x) => globalThis.Math.hypot(...[x, 1]),
  () => now(),
  () => +new Date + +new Date(0),
  () => performance.now(),
  () => randomInt(5),
  () => crypto.webcrypto.randomUUID(),
  (x) => (x > 5 ? 'a' : null)?.localeCompare('b').toFixed() + 'a'.localeCompare('b', 'en'),
  () => new Intl.Collator().compare('a', 'b'),
  () => shuffle([]),
  () => own(Number, Number),
]`;

describe.each([
  ['strict', `'use strict'; ${USES}`],
  ['not strict', USES],
  [
    'an ES module',
    USES.replace(/const crypto.*/, "import crypto, { randomInt } from 'node:crypto'").replace(
      'exports.uses',
      'export const uses',
    ),
  ],
])('the sites of code that is %s', async (_, code) => {
  const { path } = await bundle({
    'game.js':
      "import { roll } from 'dice'; import { uses } from './uses.js'; export default [...uses, roll];",
    'uses.js': code,
    ...DICE,
  });
  const described = ({ line, builtIn, difference }) => `${line} ${builtIn} ${difference}`;
  const playAll = (x) => `for (let n = 0; n < 3; n++) for (const use of game) use(${x})`;

  it('are its own uses of what differs', () => {
    expect(coverageOf(path, new Set()).unreachedSites.map(described)).toEqual([
      '3 Math.random random',
      '6 Math.random random',
      '7 Math.sin libm',
      '8 ** libm',
      '9 Math.hypot libm',
      '10 Date.now clock',
      '11 new Date clock',
      '12 performance.now clock',
      '13 crypto.randomInt random',
      '14 crypto.randomUUID random',
      '15 localeCompare locale',
      '16 Intl.Collator locale',
    ]);
  });

  it('are reached only when the call is made', () => {
    const { unreachedSites } = coverageOf(path, run(path, playAll(1)).hit);
    expect(unreachedSites.map(({ line }) => line)).toEqual([6, 15]);
  });

  it("count each call, and the game's counters are the same in the explorer's bundle", async () => {
    const { counts, sites } = run(path, playAll(9));
    expect(sites).toEqual(notesOf(path).table.sites.map(({ counter }) => counter));
    expect(sites.map((at) => counts[at])).toEqual(Array(12).fill(3));
    const explorer = run(await bundleCountingDependencies(path), playAll(9));
    expect([explorer.sites, explorer.counts.slice(0, counts.length)]).toEqual([sites, counts]);
    expect(explorer.counts.length).toBeGreaterThan(counts.length);
  });
});
