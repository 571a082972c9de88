import { basename, join } from 'node:path';
import { expect, it } from 'vitest';
import { withWorkbench } from '../../cli/workbench.js';
import { scratchFolder } from '../differences/testing/run-probes.js';
import { writeProject } from '../load/testing/write-project.js';
import { withExecutor } from '../play/executor.js';
import { blameHistory } from './blame-history.js';

/** Each match also changes a counter and a scratch list, which do no harm. */
const SUBJECT = `import fc from 'fast-check';
let matches = 0;
const scratch = [];
export default {
  name: 'leaky',
  commands: { go: fc.nat() },
  async create() {
    const { next } = await RULES;
    scratch[0] = ++matches;
    const state = { value: next() };
    return { apply() {}, step() {}, state: () => state };
  },
};`;

async function blamed(files, isLate = false) {
  const name = Object.keys(files)[0];
  const subject = isLate
    ? SUBJECT.replace('RULES', `import('./${name}')`)
    : `import * as RULES from './${name}'; ${SUBJECT}`;
  const folder = await writeProject(scratchFolder, { 'subject.js': subject, ...files });
  const match = { seed: 1, ticks: 1, commands: [] };
  const scenario = {
    ...match,
    differences: ['history'],
    environment: {},
    history: [match],
    frames: [],
    localCommands: [],
  };
  const trial = { property: 'hash-equality', scenario, plan: null };
  return withWorkbench(async (load) =>
    withExecutor(await load(join(folder, 'subject.js')), 10_000, async (executor) => {
      const { failure } = await executor.play(trial, { isolation: 'process' });
      const variables = await blameHistory(executor, { ...failure, differences: ['history'] });
      return variables.map(({ name, file, line }) => `${name} ${basename(file)}:${line}`);
    }),
  );
}

it.concurrent.each([
  [
    'a cache, and not what holds it or what it is renamed to',
    {
      'a.js':
        'const scratch = new Map([[1, new Uint8Array(1)]]);\nconst all = { scratch };\nexport const next = () => all.scratch.get(1)[0]++;',
    },
    ['scratch a.js:1'],
  ],
  [
    'static fields that are each enough, private or set late',
    {
      'a.ts': `class Unit {
        static made = 0;
        static #ids = 0;
        declare static last: number;
        static next() { Unit.made++; return [Unit.#ids++, (Unit.last = (Unit.last ?? 0) + 1)]; }
      }
      export const next = () => Unit.next();`,
    },
    ['Unit.#ids a.ts:3', 'Unit.last a.ts:4'],
  ],
  [
    "a closure's variable in a script that is not strict, and an export",
    {
      'a.cjs':
        'var count = (function () {\n  var n = 0;\n  return function () { return n++; };\n})();\nexports.ids = 0;\nexports.next = () => [count(), exports.ids++];',
    },
    ['n a.cjs:2', 'exports.ids a.cjs:5'],
  ],
  [
    'a counter, and not two variables that go wrong if only one is put back',
    {
      'a.js': `let room = 0, pad = 0, padding = 0, buffer = [], ids = 0;
      export function next() {
        if (room === 0) [room, pad, padding, buffer] = [1, 1, 1, ['scratch']];
        return buffer[0].length + ids++;
      }`,
    },
    ['ids a.js:1'],
  ],
  [
    'the module that makes an object, and not one that requires it',
    {
      'a.cjs': "const list = require('./b.cjs');\nexports.next = () => list.push(0);",
      'b.cjs': '\nconst pool = [];\nmodule.exports = pool;',
    },
    ['pool b.cjs:2'],
  ],
  [
    'data that was imported',
    {
      'a.js': "import units from './units.json'; export const next = () => units[0].hp--;",
      'units.json': '[{ "hp": 3 }]',
    },
    ['units units.json:1'],
  ],
  [
    'nothing, where no variable holds the state',
    { 'a.js': 'export const next = () => (globalThis.n = (globalThis.n ?? 0) + 1);' },
    [],
  ],
])('names %s', async (_, files, expected) => {
  expect(await blamed(files)).toEqual(expected);
});

it('names an object with private fields, in a module that is imported late', async () => {
  const rules =
    'class Pool { #next = 0; take() { return this.#next++; } }\nconst pool = new Pool();\nexport const next = () => pool.take();';
  expect(await blamed({ 'a.js': rules }, true)).toEqual(['pool a.js:2']);
});
