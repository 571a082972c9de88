import { execFileSync, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { runInThisContext } from 'node:vm';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { parseCheckOptions } from '../../cli/check-options.js';
import { runSubjects } from '../../cli/run-subjects.js';
import { Project } from '../../cli/testing/project.js';
import { openWorkbench } from '../../cli/workbench.js';

const fixture = (name) => fileURLToPath(new URL(`./fixtures/${name}`, import.meta.url));

// Shared, so that each browser starts once.
const { load, close } = await openWorkbench();
afterAll(close);

async function run(subject, options) {
  const all = { seed: 1, runs: 4, workers: 1, corpus: false, ...options };
  return runSubjects([await load(subject)], parseCheckOptions(all));
}

/** Runs a game whose every move gives this result, with no difference but the engine. */
function runRule(engine, head, result, options = {}, project = new Project()) {
  const source = `${head}
    import { scoreGame } from ${JSON.stringify(fixture('score-game.ts'))};
    export default scoreGame('rule', () => ({ play: ({ name, power }) => ${result} }));`;
  return run(project.write('game.ts', source), { engine, differences: [], ...options });
}

async function mathsOn(engine, differences) {
  await run(fixture('maths.ts'), { engine, differences, property: 'collect', runs: 1 });
  return globalThis.collectedMaths;
}
const plain = await mathsOn(undefined, []);
const shimmed = await mathsOn(undefined, ['libm']);

describe.each(['bun', 'node24', 'chromium', 'firefox'])('with the second peer on %s', (engine) => {
  it('the battle has equal state and hashes, and takes snapshots and repairs', async () => {
    const report = await run('battle', { engine, runs: 2 });
    expect(report).toMatchObject({ failures: [] });
    expect(report.subjects[0].properties.map(({ status }) => status)).toEqual(
      Array(3).fill('passed'),
    );
    expect(report.ticksCompared).toBeGreaterThan(300);
  });

  it('a shim is still found to be the cause, with its call site', async () => {
    const options = { engine, defect: 'bug', differences: ['timezone'] };
    const { failures } = await run(fixture('timezone.ts'), options);
    expect(failures).toMatchObject([
      { differences: ['timezone'], callSites: [{ builtIn: 'Date.getHours', line: 9 }] },
    ]);
    expect(failures[0].engine).toBeUndefined();
  });

  it('a real desync in Math is traced to its call', async () => {
    const options = { engine, defect: 'bug', differences: [] };
    const [failure] = (await run(fixture('engine.ts'), options)).failures;
    const results = failure.values.map(({ text }) => text);
    expect(failure).toMatchObject({
      differences: [],
      commands: 1,
      caseData: { requires: { engine } },
      engine: { needed: engine, calls: [{ line: 10, results }] },
    });
    const [{ call }] = failure.engine.calls;
    expect(String(runInThisContext(call))).toBe(results[0]);
  });

  // The rest are rounded results that happen to look exact, such as `hypot(5, 9e-8)`.
  it('Math differs from this engine almost only where libm does', async () => {
    const maths = await mathsOn(engine, []);
    const differing = [...maths.keys()].filter((at) => maths[at] !== plain[at]);
    const missed = differing.filter((at) => shimmed[at] === plain[at]);
    console.info(
      `${engine}: ${differing.length} differ, and libm changes ${differing.length - missed.length} of those`,
    );
    expect(differing.length).toBeGreaterThan(0);
    expect(missed.length).toBeLessThanOrEqual(differing.length / 50);
  });
});

it('a case that needs a browser says so on replay, there and elsewhere', async () => {
  const project = new Project();
  const options = {
    engine: 'chromium',
    defect: 'bug',
    differences: [],
    corpus: project.path('corpus'),
  };
  const [{ call, results }] = (await run(fixture('engine.ts'), options)).failures[0].engine.calls;
  const there = await project.lockcheck('replay corpus');
  expect(there.status).toBe(1);
  for (const text of ['needs chromium', call, ...results]) expect(there.stdout).toContain(text);
  const here = await project.lockcheck('replay corpus --engine node');
  expect(here.status).toBe(0);
  expect(here.stdout).toContain('needs the engine chromium');
});

it('the command says that it needs Node when Bun runs it', () => {
  const main = fileURLToPath(new URL('../../cli/main.ts', import.meta.url));
  expect(spawnSync('bun', [main, 'run', 'battle'], { encoding: 'utf8' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('needs Node'),
  });
});

it('a page that hangs is ended, and the browser goes on', async () => {
  const result = "{ while (typeof window === 'object'); return power; }";
  const { failures } = await runRule('firefox', '', result, { timeout: '300ms' });
  expect(failures).toMatchObject([
    { kind: 'hang', system: 'apply:move', engine: { needed: 'firefox' } },
  ]);
});

it.each([
  ['a date', "new Date('May-2020').getTime()", /^new Date\("May-2020"\)$/],
  ['a sort', '[3, 1, 2, power].sort((a, b) => a > b)', /^sort of 4 items$/],
  [
    'a comparator that draws',
    '((n) => [[5, 1, 4, 2, 3, 9, 0].sort(() => (n++ % 3) - 1), n])(0)',
    /^sort of 7/,
  ],
])('names the call where Firefox disagrees on %s', async (_, result, call) => {
  const { failures } = await runRule('firefox', '', result, { runs: 1 });
  expect(failures[0].engine.calls[0]).toMatchObject({ call: expect.stringMatching(call), line: 3 });
});

describe.each(['chromium', 'firefox'])('a subject in %s', (engine) => {
  it('loads WebAssembly, assets and CommonJS that is not strict', async () => {
    const project = new Project();
    const wasm = '0061736d010000000105016000017f03020100070a0106616e7377657200000a06010400412a0b';
    project.write('answer.wasm', Buffer.from(wasm, 'hex'));
    project.write(
      'old.cjs',
      '\nexports.roll = function () { last = Math.random(); return last; };',
    );
    const head = `import url from './answer.wasm?url'; import { roll } from './old.cjs';
      const start = async (from) => (await WebAssembly.instantiateStreaming(fetch(from))).instance.exports;
      const both = [await start(url), await start(new URL('answer.wasm', import.meta.url))];`;
    const result = '[both.map(({ answer }) => answer()), roll(), process.env.NODE_ENV]';
    expect(await runRule(engine, head, result, {}, project)).toMatchObject({ verdict: 'pass' });
    const { failures } = await runRule(engine, head, result, { differences: ['random'] }, project);
    expect(failures[0].callSites).toMatchObject([{ file: project.path('old.cjs'), line: 2 }]);
  });

  it.each([
    ["\nimport { existsSync } from 'node:fs';", /game\.ts:2 imports node:fs, which only Node has/],
    ["const { existsSync } = require('fs');", /game\.ts requires fs/],
    ["const { existsSync } = await import('node:fs');", /imports node:fs/],
  ])('is refused if it has %j', async (head, message) => {
    await expect(runRule(engine, head, 'existsSync(name)')).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });

  it('fires a timer of 0 ms before one of 1 ms, as the browser does and Node does not', async () => {
    const result = 'new Promise((resolve) => [1, 0].map((ms) => setTimeout(resolve, ms, ms)))';
    const { failures } = await runRule(engine, '', result, { runs: 1 });
    expect(failures[0].values.map(({ text }) => text)).toEqual(['1', '0']);
  });

  it('that throws there alone is a crash that needs the engine, at its line', async () => {
    const { failures } = await runRule(engine, '', "Buffer.from(name).toString('hex')");
    expect(failures).toMatchObject([
      { kind: 'crash', thrownAt: { line: 3 }, engine: { needed: engine } },
    ]);
  });

  it('leaves no browser behind when the command is killed', async () => {
    const project = new Project();
    project.writeGame();
    const { child, output } = project.start(`run game.ts --time 1h --workers 1 --engine ${engine}`);
    await vi.waitFor(() => expect(output.stderr).toContain('searching'), { timeout: 120_000 });
    const table = () => String(execFileSync('ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat=,comm=']));
    const rows = () =>
      table()
        .trim()
        .split('\n')
        .map((row) => row.trim().split(/\s+/));
    const [, , group] = rows().find(
      ([, parent, , , name]) => +parent === child.pid && name.startsWith(engine),
    );
    const living = () => rows().filter((row) => row[2] === group && !row[3].startsWith('Z'));
    expect(living().length).toBeGreaterThan(2);
    child.kill('SIGKILL');
    await vi.waitFor(() => expect(living()).toEqual([]), { timeout: 30_000, interval: 200 });
  });
});
