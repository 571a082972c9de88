import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check } from './library.js';
import { Project } from './testing/project.js';

test('three merged shards give the verdict and the cases of one run', async () => {
  const project = new Project();
  project.writeGame('forgets-burn');
  const run = 'run game.ts --seed 3 --runs 60 --workers 1';
  await project.lockcheck(`${run} --corpus whole --json whole.json`);
  for (const shard of [1, 2, 3]) {
    await project.lockcheck(`${run} --no-corpus --shard ${shard}/3 --json ${shard}.json`);
  }
  const { status } = await project.lockcheck(
    'merge 3.json 1.json 2.json --corpus merged --json merged.json',
  );

  const [whole, merged] = ['whole.json', 'merged.json'].map((name) => project.readJson(name));
  const withoutPaths = ({ failures }) => failures.map((failure) => ({ ...failure, case: null }));
  expect(status).toBe(1);
  expect(whole.failures).toHaveLength(2);
  expect(withoutPaths(merged)).toEqual(withoutPaths(whole));
  expect(merged.subjects[0].properties[0]).toEqual(whole.subjects[0].properties[0]);
  expect(project.cases('merged')).toEqual(project.cases('whole'));
  expect((await project.lockcheck('replay merged')).status).toBe(1);

  rmSync(project.path('game.ts'));
  expect((await project.lockcheck('merge 1.json 2.json 3.json')).stderr).toContain(
    'will not replay, since its subject ./game.ts is not here',
  );
});

test('shards may differ in folder and line endings, but not in code', async () => {
  const fingerprintOf = async (rules) => {
    const project = new Project();
    project.write('rules.ts', rules);
    const game = project.writeGame(undefined, "(await import('./rules.ts')).default");
    return (await check(game, { seed: 1, runs: 0, corpus: false })).subjects[0].fingerprint;
  };
  const original = await fingerprintOf('export default { speed: 1 };\n');
  expect(await fingerprintOf('export default { speed: 1 };\r\n')).toBe(original);
  expect(await fingerprintOf('export default { speed: 2 };\n')).not.toBe(original);
});
