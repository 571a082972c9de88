import { lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { Command } from 'commander';
import { expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../harness/plumbing/input-error.js';
import { addInitCommand } from './init.js';
import { Project } from './testing/project.js';

async function init(folder) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const program = new Command();
  addInitCommand(program);
  await program.parseAsync(['init', folder], { from: 'user' });
  return log.mock.calls.join('\n');
}

test('a new folder gets a subject that passes, and is told what to install', async () => {
  const project = new Project();
  const output = await init(project.path('new'));
  expect(output.match(/^wrote /gm)).toHaveLength(4);
  expect(output).toMatch(/npm init --yes\n +npm install .*lockcheck.* fast-check@4 vitest@4\n/);
  expect(await project.lockcheck('run new/determinism/subject.ts --seed 1 --runs 5')).toMatchObject(
    {
      status: 0,
      stdout: expect.not.stringContaining('skipped'),
    },
  );
});

test('only the packages that are missing are named', async () => {
  const project = new Project();
  for (const folder of ['.', 'node_modules/lockcheck', 'node_modules/fast-check']) {
    project.write(`${folder}/package.json`, '{}');
  }
  expect(await init(project.folder)).toContain(':\n  npm install --save-dev vitest@4\n');
});

test('a file or a link that is there already is kept', async () => {
  const project = new Project();
  const game = project.write('determinism/game.ts', 'mine');
  symlinkSync('gone.ts', project.path('determinism/subject.ts'));
  const output = await init(project.folder);
  expect(output.match(/^\w+(?= {2})/gm)).toEqual(['kept', 'kept', 'wrote', 'wrote']);
  expect(readFileSync(game, 'utf8')).toBe('mine');
  expect(lstatSync(project.path('determinism/subject.ts')).isSymbolicLink()).toBe(true);
});

test('a file in place of the folder is bad input', async () => {
  const error = await init(new Project().write('notes', '')).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(/notes.*cannot be written: ENOTDIR/);
});
