import { expect, test } from 'vitest';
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
});
