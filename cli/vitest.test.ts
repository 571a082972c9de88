import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from './testing/project.js';

const VITEST = resolve('node_modules/vitest/vitest.mjs');

/** Runs the calls in a vitest of their own, and gives each test's state with its message or note. */
function outcomes(project, calls, ...flags) {
  project.write(
    'gate.test.mjs',
    `import { describeSubject } from ${JSON.stringify(resolve('cli/vitest.ts'))};\n${calls}`,
  );
  project.write(
    'reporter.mjs',
    `export default class {
      onTestCaseResult(test) {
        const { state, note, errors } = test.result();
        console.log(JSON.stringify([test.fullName, [state, note ?? errors?.[0].message].join(' ').trim()]));
      }
    }`,
  );
  const limits = ['--testTimeout=1', '--hookTimeout=1'];
  const words = [VITEST, 'run', '--reporter=./reporter.mjs', ...limits, ...flags];
  project.write('tmp/.keep', '');
  const env = { ...process.env, TMPDIR: project.path('tmp') };
  const { stdout } = spawnSync(process.execPath, words, { cwd: project.folder, env });
  expect(readdirSync(project.path('tmp')).join()).not.toContain('lockcheck');
  return Object.fromEntries(`${stdout}`.match(/^\[.*/gm).map((line) => JSON.parse(line)));
}

const storedCase = (changes) =>
  JSON.stringify({
    format: 1,
    subject: '../../game.ts',
    property: 'hash-equality',
    expect: 'pass',
    differences: ['local-player'],
    seed: 1,
    ticks: 1,
    commands: [],
    ...changes,
  });

const BURN = [
  { tick: 1, type: 'spawn', args: { id: 'unit#1', x: 0 } },
  { tick: 1, type: 'attack', args: { attacker: 'unit#1', target: 'unit#1', power: 41 } },
];
const like = (pattern) => expect.stringMatching(pattern);

test('each property and each case is a test, with its own verdict and explanation', () => {
  const project = new Project();
  const own = `{ name: 'own', plan: game.commands.wait, needs: () => ['send'], check() {} }`;
  project.writeGame('favours-local-player', `{ properties: [${own}] }`);
  const cases = {
    calm: storedCase({}),
    damaged: '{ "format": 1,',
    engine: storedCase({ requires: { engine: 'no-such-engine' } }),
    expected: storedCase({ commands: BURN, expect: 'fail', differences: ['local-player', 'fma'] }),
    misfit: storedCase({ commands: [{ tick: 1, type: 'fly' }] }),
    'old/burn': storedCase({ commands: BURN }),
    unmet: storedCase({ expect: 'fail' }),
  };
  for (const [name, text] of Object.entries(cases)) {
    project.write(`corpus/skirmish/${name}.json`, text);
  }
  expect(outcomes(project, "describeSubject('game.ts');")).toEqual({
    'game.ts > hash-equality': like(/^failed .*units\.unit#1\.health.*damage.*replay corpus/s),
    'game.ts > snapshot-round-trip': like(/^skipped scenario \d+ fails without any snapshot/),
    'game.ts > repair-convergence': like(/^skipped scenario \d+ fails without any snapshot/),
    'game.ts > own': 'skipped needs send()',
    'game.ts > case calm.json': 'passed',
    'game.ts > case damaged.json': like(/^failed .*damaged\.json: is not valid JSON/),
    'game.ts > case engine.json': 'skipped needs no-such-engine on the PATH',
    'game.ts > case expected.json': 'passed',
    'game.ts > case misfit.json': like(/^failed .*no longer fits its subject: fly/),
    'game.ts > case old/burn.json': like(/^failed .*units\.unit#1\.health.*local-player/s),
    'game.ts > case unmet.json': like(/^failed .*expected to fail, and it passes/s),
  });
});

test('a run that proves nothing is red, and so is one that cannot start', () => {
  const project = new Project();
  project.writeGame(undefined, "{ probes: ['flew'], runs: 5 }");
  project.write(
    'needy.ts',
    "import game from './game.ts';\nexport default { ...game, requires: ['no-such-tool'] };",
  );
  const calls = `await describeSubject(new URL('game.ts', import.meta.url));
describeSubject('needy.ts', { property: 'hash-equality' });
describeSubject('gone.ts');
describeSubject('battle', { runs: -1 });
describeSubject('terrain', { shard: '1/2' });`;
  const inconclusive = like(/^failed The run with seed 1 is inconclusive.*never reached: flew/);
  expect(outcomes(project, calls)).toEqual({
    'game.ts > hash-equality': inconclusive,
    'game.ts > snapshot-round-trip': inconclusive,
    'game.ts > repair-convergence': inconclusive,
    'needy.ts > hash-equality': like(
      /^failed .*needs no-such-tool on the PATH, so the run played nothing/,
    ),
    'gone.ts > loads': like(/^failed .*there is no such file/),
    'battle > loads': like(/^failed --runs must be/),
    'terrain > loads': like(/^failed .*no update or shard/),
  });
});

test('a plain divergence is red even when the test of hash-equality is filtered out', () => {
  const project = new Project();
  project.writeGame('favours-local-player');
  const calls = "describeSubject('game.ts', { corpus: false });";
  expect(outcomes(project, calls, '-t', 'snapshot')).toMatchObject({
    'game.ts > snapshot-round-trip': like(/^failed skirmish: hash-equality failed on tick/),
  });
  expect(readdirSync(project.folder)).not.toContain('corpus');
});
