import { existsSync } from 'node:fs';
import { lstat, readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { shownPath, writeText } from '../harness/plumbing/files.js';
import { InputError } from '../harness/plumbing/input-error.js';
import { plainText } from '../harness/plumbing/text.js';

/** Path in the project → template. The test is an ES module in a CommonJS project too. */
const FILES = {
  'determinism/game.ts': 'game.ts',
  'determinism/subject.ts': 'subject.ts',
  'determinism/subject.test.mts': 'gate.mts',
  '.github/workflows/lockcheck.yml': 'workflow.yml',
};

/** Version 4 of each runs on every Node that lockcheck does. */
const NEEDED_PACKAGES = {
  lockcheck: '<the tarball or git URL of lockcheck>',
  'fast-check': 'fast-check@4',
  vitest: 'vitest@4',
};

async function writeUnlessThere(path: string, template: string): Promise<string> {
  // `lstat`, since a link counts too, wherever it leads.
  if (await lstat(path).catch(() => undefined)) return `kept   ${shownPath(path)} (already there)`;
  await writeText(path, await readFile(new URL(`templates/${template}`, import.meta.url), 'utf8'));
  return `wrote  ${shownPath(path)}`;
}

function installSteps(project: string): string[] {
  const searched = createRequire(join(project, 'package.json')).resolve.paths('lockcheck') ?? [];
  const missing = Object.entries(NEEDED_PACKAGES)
    .filter(([name]) => !searched.some((folder) => existsSync(join(folder, name))))
    .map(([, specifier]) => specifier);
  if (missing.length === 0) return [];
  const install = `npm install --save-dev ${missing.join(' ')}`;
  return existsSync(join(project, 'package.json')) ? [install] : ['npm init --yes', install];
}

async function init(folder: string): Promise<void> {
  if (folder === '') throw new InputError('The name of the folder is empty.');
  const project = resolve(folder);
  const say = (line: string) => console.log(plainText(line));
  for (const [path, template] of Object.entries(FILES)) {
    say(await writeUnlessThere(join(project, path), template));
  }
  const steps = [
    ...installSteps(project),
    'npx lockcheck run determinism/subject.ts',
    'npx vitest run determinism',
  ];
  say('');
  say(project === process.cwd() ? 'Next, run:' : `Next, run in ${shownPath(project)}:`);
  for (const step of steps) say(`  ${step}`);
  say('To see a desync, change roll(world) to Math.random() in determinism/game.ts.');
}

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a subject, a test and a CI workflow to start from; overwrites nothing')
    .argument('[dir]', "the project's top folder", '.')
    .action(init);
}
