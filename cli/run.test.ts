import { existsSync, symlinkSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { check } from './library.js';
import { Project } from './testing/project.js';

const QUICK = { seed: 1, property: 'hash-equality', workers: 1 };
const SLOW_STEP = `{ create(peer) {
  const simulation = game.create(peer);
  // A timer would take no real time.
  const pause = async () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  return { ...simulation, step: () => pause().then(simulation.step) };
} }`;

test('a bug turns the run red, and its case passes and stays once it is fixed', async () => {
  const project = new Project();
  project.writeGame('favours-local-player');
  const run = await project.lockcheck('run game.ts --seed 1 --json out/report.json');
  const [name] = project.cases();
  const path = `corpus/skirmish/${name}`;
  expect(run.status).toBe(1);
  expect(name).toMatch(/^hash-equality-[0-9a-f]{8}\.json$/);
  expect(run.stdout).toContain(`npx lockcheck replay ${path}`);
  expect(run.stdout).toMatch(
    /path +units\.unit#1\.health\n +peer 0 +99\n +peer 1 +96\n +system +damage/,
  );
  expect(project.readJson('out/report.json')).toMatchObject({
    verdict: 'fail',
    failures: [{ case: path }],
  });
  expect(project.readJson(path)).toMatchObject({
    format: 3,
    subject: '../../game.ts',
    expect: 'pass',
  });
  expect((await project.lockcheck(`replay ${path}`)).status).toBe(1);

  project.writeGame();
  expect((await project.lockcheck('replay corpus')).status).toBe(0);
  const fixed = await check(project.path('game.ts'), { ...QUICK, corpus: project.path('corpus') });
  expect(fixed).toMatchObject({ verdict: 'pass', subjects: [{ cases: [{ status: 'passed' }] }] });
  expect(project.cases()).toEqual([name]);
});

test('the same seed gives the same report, whatever the workers', async () => {
  const game = new Project().writeGame('forgets-burn');
  const run = (workers) => check(game, { seed: 5, runs: 60, corpus: false, workers });
  const [one, three] = [await run(1), await run(3)];
  expect(one.failures).toHaveLength(2);
  expect({ ...three, durationMs: 0 }).toEqual({ ...one, durationMs: 0 });
});

test('Ctrl-C while shrinking saves a case that fails', async () => {
  const project = new Project();
  project.writeGame('favours-local-player', SLOW_STEP);
  const { child, output, ended } = project.start('run game.ts --seed 1 --property hash-equality');
  await vi.waitFor(() => expect(output.stderr).toContain('shrinking'), { timeout: 120_000 });
  child.kill('SIGINT');
  expect((await ended).status).toBe(1);
  const [name, ...others] = project.cases();
  expect(others).toEqual([]);
  expect(project.readJson(`corpus/skirmish/${name}`).commands.length).toBeGreaterThan(2);

  project.writeGame('favours-local-player');
  const shrunk = await project.lockcheck(`shrink corpus/skirmish/${name}`);
  expect(shrunk.stdout).toMatch(/Shrunk from \d+ commands to 2\./);
  expect(project.readJson(`corpus/skirmish/${name}`).commands).toHaveLength(2);
});

test('a soak goes on after a failure, and a kill loses no case', async () => {
  const project = new Project();
  project.writeGame('forgets-burn');
  const { child, output, ended } = project.start('run game.ts --seed 1 --time 1h --workers 2');
  const found = () => output.stderr.match(/ failed on tick .*\.json/g);
  await vi.waitFor(() => expect(found()).toHaveLength(2), { timeout: 120_000, interval: 200 });
  child.kill('SIGKILL');
  await ended;
  expect(project.cases().map((name) => name.split('-')[0])).toEqual(['repair', 'snapshot']);
});

test('a soak of a slow game gives its time to more than the first property', async () => {
  const game = new Project().writeGame(undefined, `{ ...${SLOW_STEP}, ticks: 10 }`);
  const property = ['snapshot-round-trip', 'repair-convergence'];
  const report = await check(game, { seed: 1, time: '8s', property, workers: 1, corpus: false });
  expect(report.subjects[0].properties.map(({ status }) => status)).toEqual(['passed', 'passed']);
});

test('a corpus that cannot be written costs neither the failure nor its report', async () => {
  const project = new Project();
  project.writeGame('favours-local-player');
  symlinkSync('nowhere', project.path('corpus'));
  const { status, stderr } = await project.lockcheck(
    'run game.ts --seed 1 --property hash-equality --json report.json',
  );
  expect(status).toBe(1);
  expect(stderr.match(/warning: .* cannot be written/g)).toHaveLength(1);
  expect(project.readJson('report.json').failures).toMatchObject([{ case: null, commands: 2 }]);
});

test('a soak keeps one case for a bug that most scenarios meet', async () => {
  const project = new Project();
  const game = project.writeGame('favours-local-player');
  const controller = new AbortController();
  const soak = check(game, {
    ...QUICK,
    time: '1h',
    corpus: project.path('corpus'),
    signal: controller.signal,
  });
  await vi.waitFor(
    () =>
      expect(project.readJson(`corpus/skirmish/${project.cases()[0]}`).commands).toHaveLength(2),
    { timeout: 120_000, interval: 200 },
  );
  setTimeout(() => controller.abort(), 3000);
  const report = await soak;
  expect(report.runs).toBeGreaterThan(report.failures[0].search.scenario + 1);
  expect(report.failures).toHaveLength(1);
  expect(project.cases()).toHaveLength(1);
});

test('a failure that new peers do not repeat is flaky', async () => {
  const project = new Project();
  const flag = JSON.stringify(project.write('flag', ''));
  const once = `{ create(peer) {
    const { existsSync, rmSync } = process.getBuiltinModule('node:fs');
    const simulation = game.create(peer);
    return { ...simulation, step() {
      if (peer.index === 1 && existsSync(${flag})) { rmSync(${flag}); simulation.state().drift = 1; }
    } };
  } }`;
  const report = await check(project.writeGame(undefined, once), { ...QUICK, corpus: false });
  expect(existsSync(project.path('flag'))).toBe(false);
  expect(report.failures).toMatchObject([{ kind: 'flaky', tick: 1 }]);
});

test('a property that needs a missing method is skipped, and an unreached probe exits 3', async () => {
  const project = new Project();
  project.writeGame(
    undefined,
    `{ probes: ['burnt', 'flew'], create: (peer) => ({ ...game.create(peer), restore: undefined }) }`,
  );
  const { status, stdout } = await project.lockcheck('run game.ts --seed 1');
  expect(stdout).toMatch(/skipped +snapshot-round-trip: needs restore\(\)/);
  expect(stdout).toContain('these probes were never reached: flew.');
  expect(status).toBe(3);
});

test('a subject with no state proves nothing', async () => {
  const game = new Project().writeGame(
    undefined,
    '{ create: () => ({ apply() {}, step() {}, state: () => ({}) }) }',
  );
  const report = await check(game, { ...QUICK, runs: 3, corpus: false });
  expect(report).toMatchObject({ verdict: 'inconclusive', ticksCompared: 0 });
});

test('the detection table counts only failures that need the defect', async () => {
  const project = new Project();
  project.writeGame(undefined, `{ defects: { 'forgets-burn': '', harmless: '' } }`);
  const { status, stdout } = await project.lockcheck(
    'defects game.ts --seeds 1 --runs 20 --json table.json',
  );
  expect(status).toBe(1);
  expect(stdout).toMatch(/\| harmless +\| 0\/1 /);
  expect(project.readJson('table.json').defects).toMatchObject([
    { name: 'forgets-burn', found: [{ seed: 1, commands: 2, property: 'snapshot-round-trip' }] },
    { name: 'harmless', found: [] },
  ]);
});

test('Ctrl-C during a replay leaves no peer behind', async () => {
  const project = new Project();
  const spin = `step() { process.getBuiltinModule('node:fs').writeFileSync('pid' + peer.index, String(process.pid)); for (;;); }`;
  project.writeGame(undefined, `{ create: (peer) => ({ ...game.create(peer), ${spin} }) }`);
  const stored = { format: 3, subject: './game.ts', property: 'hash-equality', expect: 'pass' };
  project.write(
    'case.json',
    JSON.stringify({ ...stored, differences: [], seed: 1, ticks: 1, commands: [] }),
  );
  const { child, ended } = project.start('replay case.json --timeout 100s');
  const pid = await vi.waitFor(() => project.readJson('pid0'), { timeout: 120_000 });
  child.kill('SIGINT');
  expect((await ended).status).toBe(130);
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 20_000);
});
