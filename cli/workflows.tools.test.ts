import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const TEMPLATE = 'cli/templates/workflow.yml';
const OWN = readdirSync('.github/workflows').map((name) => `.github/workflows/${name}`);
const actionlint = (input) => spawnSync('actionlint', ['-'], { input, encoding: 'utf8' });

test.for([TEMPLATE, ...OWN])('actionlint accepts %s', (path) => {
  expect(actionlint(readFileSync(path))).toMatchObject({ status: 0, stdout: '' });
});

test('actionlint would notice a misspelt expression', () => {
  const misspelt = readFileSync(TEMPLATE, 'utf8').replace('matrix.shard', 'matrix.shrad');
  expect(actionlint(misspelt).stdout).toContain('"shrad" is not defined');
});
