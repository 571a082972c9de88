import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { runProbes, scratchFolder } from '../differences/testing/run-probes.js';
import { InputError } from '../plumbing/input-error.js';
import { bundleSubject } from './bundle-subject.js';
import { describeDependencies } from './testing/describe-dependencies.js';
import { writeProject } from './testing/write-project.js';

describeDependencies(process.execPath);

/** Bundles the first of the files. */
async function bundle(files) {
  const folder = await writeProject(scratchFolder, files);
  return bundleSubject(join(folder, Object.keys(files)[0]), scratchFolder);
}

async function valueFrom(files) {
  const { probe } = await runProbes(process.execPath, await bundle(files));
  return probe.value;
}

it('a function that is rebuilt from its own text still runs', async () => {
  const game = `function cube(side) { const raise = (power) => side ** power; return raise(3); }
    export default { probe: () => new Function('return ' + cube)()(2) };`;
  expect(await valueFrom({ 'game.js': game })).toBe(8);
});

describe('a subject module', () => {
  const probes = "{ probe: () => [typeof fc.record, fc.sample(fresh('unit'), 1)[0].slice(0, 5)] }";
  const required = "const fc = require('fast-check'); const { fresh } = require('lockcheck');";
  const imported = "import fc from 'fast-check'; import { fresh } from 'lockcheck';";
  const compiled = "'use strict'; Object.defineProperty(exports, '__esModule', { value: true });";

  it.each([
    ['ESM', 'game.mjs', `${imported} export default ${probes};`],
    ['saved on Windows', 'game.ts', `\ufeff${imported}\r\nexport default ${probes};\r\n`],
    ['CommonJS', 'game.js', `${required} module.exports = ${probes};`],
    [
      'CommonJS with a byte-order mark',
      'game.cjs',
      `\ufeff${required} module.exports = ${probes};`,
    ],
    ['CommonJS TypeScript', 'game.cts', `${imported} export default ${probes};`],
    ['compiled to CommonJS', 'game.cjs', `${compiled} ${required} exports.default = ${probes};`],
  ])('may be %s, with nothing installed beside it', async (_, name, text) => {
    expect(await valueFrom({ [name]: text })).toEqual(['function', 'unit#']);
  });

  it('is a new instance under a new query, with its dependencies', async () => {
    const path = await bundle({
      'game.mjs':
        "import a from './a.cjs'; import b from './b.mjs'; export default () => a() + b();",
      'a.cjs': 'var count = 0; module.exports = function () { return ++count; };',
      'b.mjs': 'let count = 0; export default () => ++count;',
    });
    const url = JSON.stringify(pathToFileURL(path).href);
    const script = `const next = async (n) => (await import(${url} + '?instance=' + n)).default();
      console.log([await next(1), await next(1), await next(2)].join());`;
    const output = execFileSync(process.execPath, ['--input-type=module', '--eval', script]);
    expect(String(output).trim()).toBe('2,4,2');
  });

  it('shares modules that require each other, or are required by a pattern', async () => {
    const value = await valueFrom({
      'game.cjs':
        "exports.probe = () => ['b'].map((n) => require('./rules/' + n + '.js').a === require('./rules/a'));",
      'rules/a.js': "exports.b = require('./b');",
      'rules/b.js': "exports.a = require('./a');",
    });
    expect(value).toEqual([true]);
  });

  it('may try to require what is not installed', async () => {
    const text =
      "exports.probe = () => { try { require('gone'); } catch ({ code }) { return code; } };";
    expect(await valueFrom({ 'game.cjs': text })).toBe('MODULE_NOT_FOUND');
  });

  it("heeds its tsconfig's decorators and class fields", async () => {
    const value = await valueFrom({
      'game.ts': `const seen: string[] = [];
        const synced = (_: object, key: string) => { seen.push(key); };
        class Unit { @synced hp!: number; }
        export default { probe: () => [seen, Object.keys(new Unit()), typeof import.meta.url] };`,
      'tsconfig.json':
        '{ "compilerOptions": { "experimentalDecorators": true, "useDefineForClassFields": false } }',
    });
    expect(value).toEqual([['hp'], [], 'string']);
  });
});

describe('a subject that cannot be loaded', () => {
  it.each([
    ['a syntax error', { 'game.ts': 'const a = 1;\nconst = 2;' }, /game\.ts:2:7: Expected/],
    ['one beside import.meta', { 'game.ts': 'import.meta.url;\nconst = 2;' }, /game\.ts:2:7: /],
    ['one in CommonJS', { 'game.cjs': 'exports.a = 1;\nvar = 2;' }, /game\.cjs:2:5: /],
    ['a missing import', { 'game.ts': "\nimport './gone.js';" }, /game\.ts:2:8: .*"\.\/gone\.js"/],
    [
      'a missing require',
      { 'game.cjs': "'use strict';\n\nrequire('gone');" },
      /game\.cjs:3:9: .*"gone"/,
    ],
  ])('names the place of %s', async (_, files, message) => {
    const error = await bundle(files).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  it('says when it is missing or a folder', async () => {
    const missing = join(scratchFolder, 'gone.ts');
    await expect(bundleSubject(missing, scratchFolder)).rejects.toThrow('there is no such file');
    await expect(bundleSubject(scratchFolder, scratchFolder)).rejects.toThrow('it is a folder');
  });
});
