import { expect, test } from 'vitest';
import { Project } from './testing/project.js';

const withDefects = (...names) =>
  JSON.stringify({ defects: Object.fromEntries(names.map((name) => [name, name])) });

test('a defect that is found gets a row and a case, and one that is missed fails the table', async () => {
  const project = new Project();
  project.writeGame(undefined, withDefects('favours-local-player', 'harmless'));
  const { status, stdout } = await project.lockcheck(
    'defects game.ts --seeds 1 --runs 30 --corpus corpus --json table.json',
  );

  expect(status).toBe(1);
  expect(stdout).toMatch(/favours-local-player +\| 1\/1 .*\| desync +\| local-player/);
  expect(stdout).toMatch(/harmless +\| 0\/1 /);
  expect(project.readJson('table.json').defects).toMatchObject([
    { found: [{ seed: 1, commands: 2, system: 'damage', differences: ['local-player'] }] },
    { name: 'harmless', found: [] },
  ]);
  expect(project.cases().map((name) => project.readJson(`corpus/skirmish/${name}`))).toMatchObject([
    { defect: 'favours-local-player', expect: 'fail' },
  ]);
});

test('a bug that is there without the defect is no detection', async () => {
  const project = new Project();
  project.writeGame('throws', withDefects('harmless'));
  const { status, stdout } = await project.lockcheck('defects game.ts --seeds 1 --runs 30');

  expect(status).toBe(1);
  expect(stdout).toMatch(/harmless +\| 0\/1 /);
});

test.each([
  ['a subject without defects', '{ defects: {} }', '', /declares no defects/],
  ['an unknown defect', withDefects('throws'), ' --defect thorws', /thorws/],
])('%s is an error', async (_, changes, flags, message) => {
  const project = new Project();
  project.writeGame(undefined, changes);
  const { status, stderr } = await project.lockcheck(`defects game.ts${flags}`);

  expect(status).toBe(2);
  expect(stderr).toMatch(message);
});
