import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import {
  sampleFailure,
  sampleProperty,
  sampleReport,
} from '../harness/report/testing/sample-report.js';
import { Project } from './testing/project.js';

function projectWithShard() {
  const project = new Project();
  const properties = [sampleProperty('hash-equality', { failedScenario: 0 })];
  const shard = {
    ...sampleReport({ properties }, [sampleFailure()]),
    shard: { index: 1, count: 1 },
  };
  project.write('shard.json', JSON.stringify(shard));
  return project;
}

test('merge writes a page without state where the subject is not there', async () => {
  const project = projectWithShard();
  const { status } = await project.lockcheck('merge shard.json --html out/page.html');
  expect(status).toBe(1);
  const page = readFileSync(project.path('out/page.html'), 'utf8');
  expect(page).toContain('units.a.health');
  expect(page).toContain('first difference: tick 3');
  expect(page).toMatch(/could not be played\.[^<]*game\.ts/);
});

test('a file that cannot be written is named, and the others are written', async () => {
  const project = projectWithShard();
  const ended = await project.lockcheck('merge shard.json --json shard.json/a --junit junit.xml');
  expect(ended.status).toBe(2);
  expect(ended.stderr).toContain('shard.json/a: cannot be written');
  expect(readFileSync(project.path('junit.xml'), 'utf8')).toContain('failures="1"');
});

test.skipIf(process.platform === 'win32')(
  'reports go into a pipe and to standard output',
  async () => {
    const project = projectWithShard();
    execFileSync('mkfifo', [project.path('pipe')]);
    const [piped, { stdout, stderr }] = await Promise.all([
      readFile(project.path('pipe'), 'utf8'),
      project.lockcheck('merge shard.json --json /dev/stdout --junit pipe'),
    ]);
    expect(piped).toContain('failures="1"');
    expect(statSync(project.path('pipe')).isFIFO()).toBe(true);
    expect(JSON.parse(stdout).verdict).toBe('fail');
    expect(stderr).toContain('units.a.health');
  },
);
