import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { scratchFolder } from '../differences/testing/run-probes.js';
import { bundleSubject } from '../load/bundle-subject.js';
import { locateFrame } from '../load/source-maps.js';
import { writeProject } from '../load/testing/write-project.js';
import { BRANCHES } from '../runtime/branches.js';
import { coverageOf } from './coverage.js';
import { bundleCountingDependencies } from './instrument-bundle.js';

const RULES = `function pick(n) {
  if (n === 0) return 'none';
  else if (n === 1)
    return 'one';
  switch (n) {
    case 2:
    case 3:
      return 'few';
  }
  try {
    if (n === 4) throw new Error('four');
  } catch {
    return 'caught';
  }
  for (let i = 5; i < n; i++)
    if (i === 7) return 'many';
  return n === 5
    ? 'five'
    : 'six';
}
const unused = (list) => {
  return list.map((item) => {
    return item;
  });
};
function odd(a, b = a ? 1 : 2) {
  let out = []
  outer: for (const x of [1, 2]) do { if (x === b) continue outer; out.push(x) } while (false)
  if (a) if (b > 5) out.push('inner'); else out.push('dangling')
  const literal = () => ({ a }), empty = function () { 'use strict' };
  const holder = { who() { return this === holder } };
  return [out, literal(), empty(), literal.name, (a && holder.who)?.call(0), a ?? 'nullish'];
}
const fail = (n) => n > 0 && n < 9 ? (n && null.x) : 0;
function tally(n) { class Sum { #n = n > 1 ? n : 1; get() { return this.#n; } } return new Sum().get(); }
`;
const NAMES = '{ pick, unused, odd, fail, tally }';

/** Runs `body` beside the bundle in a new process, and gives its answer and the counters that moved. */
function run(bundle, body) {
  const script = `import { Worker } from 'node:worker_threads';
    const { default: game } = await import(${JSON.stringify(pathToFileURL(bundle).href)});
    const counts = globalThis[Symbol.for('${BRANCHES}')] ?? [];
    const hits = () => [...counts.keys()].filter((index) => counts[index]);
    console.log(JSON.stringify({ answer: await (async () => { ${body} })(), hit: hits() }));`;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', script]));
}

describe.each([
  ['an ES module', 'rules.mjs', `export default ${NAMES};`],
  ['CommonJS that is not strict', 'rules.cjs', `module.exports = ${NAMES};`],
])('%s', async (_, name, ending) => {
  const folder = await writeProject(scratchFolder, {
    'game.mjs': `import rules from './${name}'; import { sign } from 'signs';\nexport default { ...rules, sign };`,
    [name]: RULES + ending,
    'node_modules/signs/package.json': '{ "type": "module", "main": "index.js" }',
    'node_modules/signs/index.js': 'export const sign = (n) => (n < 0 ? -1 : 1);',
  });
  const bundle = await bundleSubject(join(folder, 'game.mjs'), scratchFolder);

  it('behaves as it does without counters', () => {
    const plain = `${bundle}.plain.mjs`;
    copyFileSync(`${bundle}.plain`, plain);
    const body = `return [[0, 1, 2, 4, 5, 6, 9].map(game.pick), [0, 1, null].map((a) => { try { return game.odd(a) } catch ({ message }) { return message } }),
      Object.values(game).map(({ name }) => name)]`;
    expect(run(bundle, body).answer).toEqual(run(plain, body).answer);
  });

  it('counts each way through a function apart', () => {
    const body = `return [0, 1, 2, 4, 5, 6, 9].map((n) => (counts.fill(0), game.pick(n), hits().join()))`;
    expect(new Set(run(bundle, body).answer).size).toBe(7);
  });

  it('tells which lines and functions never ran', () => {
    const { hit } = run(bundle, '[0, 2, 5].map(game.pick); game.odd(1); game.tally(1)');
    const { lines, linesRun, neverRan, lcov } = coverageOf(bundle, new Set(hit));
    const missed = [...lcov.matchAll(/^DA:(\d+),0$/gm)].map(([, line]) => Number(line));
    expect(missed).toEqual([4, 13, 16, 19, 22, 23]);
    expect(lines - linesRun).toBe(missed.length);
    expect(neverRan.filter(({ line }) => line !== 22)).toEqual([
      { name: 'unused', file: join(folder, name), line: 21, size: 5 },
      { name: 'fail', file: join(folder, name), line: 34, size: 1 },
    ]);
    const files = [...lcov.matchAll(/^SF:(.*)$/gm)].map(([, file]) => relative(folder, file));
    expect(files).toEqual(['game.mjs', name]);
  });

  it('keeps the line and column of a throw', () => {
    const { answer } = run(bundle, 'try { game.fail(1) } catch (error) { return error.stack }');
    const [, file, line, column] = /\((.*):(\d+):(\d+)\)/.exec(answer);
    expect(locateFrame({ file, line: +line, column: +column }, bundle)).toEqual({
      file: join(folder, name),
      line: 34,
      column: RULES.split('\n')[33].indexOf('x)') + 1,
    });
  });

  it('gives no column to a native frame that has none', () => {
    const frame = { file: join(folder, 'game.hpp'), line: 35, column: 0 };
    expect(locateFrame(frame, bundle)).toEqual(frame);
  });

  it('lets a worker rebuild a function from its text', () => {
    const body = `const code = 'require("worker_threads").parentPort.postMessage([(' + game.pick + ')(9), (' + game.tally + ')(3)])';
      const worker = new Worker(code, { eval: true, execArgv: [] });
      return new Promise((resolve) => worker.on('message', resolve));`;
    expect(run(bundle, body).answer).toEqual(['many', 3]);
  });

  it('counts in a dependency only in the second bundle', async () => {
    const body = 'counts.fill(0); game.sign(1)';
    expect(run(bundle, body).hit).toEqual([]);
    expect(run(await bundleCountingDependencies(bundle), body).hit).toHaveLength(2);
  });
});

it.each([
  ['', true],
  ['// lockcheck: folds NaNs', false],
])(
  'watches arithmetic for NaNs in code that reads bits and says "%s": %s',
  async (line, watches) => {
    const folder = await writeProject(scratchFolder, {
      'game.mjs': `${line}\nexport default (a, b) => new Int32Array(Float32Array.of(a / b).buffer);`,
    });
    const bundle = await bundleSubject(join(folder, 'game.mjs'), scratchFolder);
    expect(readFileSync(bundle, 'utf8').includes('computed(a / b)')).toBe(watches);
  },
);

it('counts the last of 2,500 branches in a row', async () => {
  const cases = Array.from({ length: 2500 }, (_, n) => `if (n === ${n}) return ${2 * n};`);
  const folder = await writeProject(scratchFolder, {
    'game.mjs': `export default function twice(n) {\n${cases.join('\nelse ')}\n}`,
  });
  const bundle = await bundleSubject(join(folder, 'game.mjs'), scratchFolder);
  const { answer, hit } = run(bundle, 'counts.fill(0); return game(2499)');
  expect(answer).toBe(4998);
  expect(hit.length).toBeGreaterThanOrEqual(2500);
});
