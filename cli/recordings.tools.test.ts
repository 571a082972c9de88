import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { check } from './library.js';
import { Project } from './testing/project.js';

const QUICK = { seed: 1, explore: 0, property: 'hash-equality', corpus: false } as const;

test('a battle that was recorded on this Node plays alike on Node 24', async () => {
  const project = new Project();
  const folder = project.path('recorded');
  await check('battle', { ...QUICK, runs: 4, differences: 'none', record: folder });
  const words = 'run battle --runs 0 --property hash-equality --differences none --no-corpus';
  const json = ['--json', project.path('report.json')];
  const args = ['--import', 'tsx', 'cli/main.ts', ...words.split(' '), '--from', folder, ...json];
  expect(spawnSync('node24', args, { encoding: 'utf8' })).toMatchObject({ status: 0 });
  const [{ recordings, warnings }] = project.readJson('report.json').subjects;
  expect(recordings).toMatchObject(Array(4).fill({ status: 'passed' }));
  expect(warnings.join()).not.toContain('not compared');
});

test("a recording from Bun shows where its Math differs from Node's", async () => {
  const project = new Project();
  project.write(
    'orbit.mjs',
    `export function create() {
  const orbit = { tick: 0, reach: 0 };
  const step = () => (orbit.reach = Math.tan(++orbit.tick * 0.37));
  return { apply() {}, step, state: () => orbit, hash: () => String(orbit.reach) };
}`,
  );
  const recorder = project.write(
    'record.mjs',
    `import { create } from './orbit.mjs';
const game = create();
for (let tick = 1; tick <= 500; tick++) game.step(), console.log(JSON.stringify({ tick, hash: game.hash() }));`,
  );
  const subject = project.write(
    'subject.mjs',
    "import { create } from './orbit.mjs';\nexport default { name: 'orbit', commands: {}, create };",
  );
  const from = project.write('bun.jsonl', execFileSync('bun', [recorder]));
  const { failures } = await check(subject, { ...QUICK, runs: 0, differences: 'none', from });
  const site = { file: expect.stringContaining('orbit.mjs'), line: 3 };
  expect(failures).toMatchObject([
    {
      message: expect.stringContaining('On bun the game plays as recorded'),
      path: 'reach',
      differences: ['libm'],
      callSites: [site],
      engine: { needed: 'bun', calls: [site] },
    },
  ]);
});
