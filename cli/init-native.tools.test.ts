// The first desync of docs/native.md, as that page tells it.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { Project } from './testing/project.js';

// A default run compiles the game five times.
vi.setConfig({ testTimeout: 600_000 });

const PAGE = readFileSync(new URL('../docs/native.md', import.meta.url), 'utf8');
const sampleOf = (language) => PAGE.split(`\`\`\`${language}\n`)[1].split('```')[0];
const RUN = 'run determinism/subject.ts --seed 1 --runs 10 --workers 1';

test('the starter passes, is built again when a header changes, and explains the bug', async () => {
  const project = new Project();
  expect((await project.lockcheck('init --native')).stdout).toContain('std::rand()');
  expect(await project.lockcheck(RUN)).toMatchObject({ status: 0 });

  const game = readFileSync(project.path('determinism/game.hpp'), 'utf8');
  project.write('determinism/game.hpp', game.replace('10 + roll(world)', '10 + std::rand()'));
  const { status, stdout } = await project.lockcheck(`${RUN} --property hash-equality`);
  expect(status).toBe(1);
  for (const part of sampleOf('text').split('  …\n')) expect(stdout).toContain(part);

  project.write('determinism/program.cpp', 'int main() { return missing; }');
  expect(await project.lockcheck(RUN)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/cannot build.*program\.cpp:1:.*missing/s),
  });
});

test('the sample program compiles, as does a row of 200 fields', () => {
  const fields = Array.from({ length: 200 }, (_, index) => `field${index}`).join();
  const input = `${sampleOf('cpp')}
    struct Wide { int ${fields}; };
    LOCKCHECK_SYNC(Wide, ${fields})
    auto text = lockcheck::json(Wide());`;
  const flags = '-std=c++17 -Wall -Werror -fsyntax-only -Iinclude -Icli/templates/native -xc++ -';
  expect(spawnSync('g++', flags.split(' '), { input, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
});
