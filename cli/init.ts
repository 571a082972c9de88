import { existsSync } from 'node:fs';
import { lstat, readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { shownPath, writeText } from '../harness/plumbing/files.js';
import { InputError } from '../harness/plumbing/input-error.js';
import { plainText } from '../harness/plumbing/text.js';

/** What `init` writes and advises. `files` is by path in the project, and names templates. */
interface Starter {
  files: Record<string, string>;
  packages: (keyof typeof PACKAGES)[];
  commands: string[];
  desync: string;
}

/** Version 4 of each runs on every Node that lockcheck does. */
const PACKAGES = {
  lockcheck: '<the tarball or git URL of lockcheck>',
  'fast-check': 'fast-check@4',
  vitest: 'vitest@4',
};

const WORKFLOW = { '.github/workflows/lockcheck.yml': 'workflow.yml' };
const RUN = 'npx lockcheck run determinism/subject.ts';

const TYPESCRIPT: Starter = {
  files: {
    'determinism/game.ts': 'game.ts',
    'determinism/subject.ts': 'subject.ts',
    // An ES module in a CommonJS project too.
    'determinism/subject.test.mts': 'gate.mts',
    ...WORKFLOW,
  },
  packages: ['lockcheck', 'fast-check', 'vitest'],
  commands: [RUN, 'npx vitest run determinism'],
  desync: 'change roll(world) to Math.random() in determinism/game.ts',
};

const NATIVE: Starter = {
  files: {
    'determinism/game.hpp': 'native/game.hpp',
    'determinism/program.cpp': 'native/program.cpp',
    'determinism/subject.ts': 'native/subject.ts',
    ...WORKFLOW,
  },
  packages: ['lockcheck', 'fast-check'],
  commands: [RUN],
  desync: 'change roll(world) to std::rand() in attack, in determinism/game.hpp',
};

async function writeUnlessThere(path: string, template: string): Promise<string> {
  // `lstat`, since a link counts too, wherever it leads.
  if (await lstat(path).catch(() => undefined)) return `kept   ${shownPath(path)} (already there)`;
  await writeText(path, await readFile(new URL(`templates/${template}`, import.meta.url), 'utf8'));
  return `wrote  ${shownPath(path)}`;
}

function installSteps(project: string, { packages }: Starter): string[] {
  const searched = createRequire(join(project, 'package.json')).resolve.paths('lockcheck') ?? [];
  const missing = packages
    .filter((name) => !searched.some((folder) => existsSync(join(folder, name))))
    .map((name) => PACKAGES[name]);
  if (missing.length === 0) return [];
  const install = `npm install --save-dev ${missing.join(' ')}`;
  return existsSync(join(project, 'package.json')) ? [install] : ['npm init --yes', install];
}

async function init(folder: string, { native }: { native?: boolean }): Promise<void> {
  const starter = native ? NATIVE : TYPESCRIPT;
  if (folder === '') throw new InputError('The name of the folder is empty.');
  const project = resolve(folder);
  const say = (line: string) => console.log(plainText(line));
  for (const [path, template] of Object.entries(starter.files)) {
    say(await writeUnlessThere(join(project, path), template));
  }
  const steps = [...installSteps(project, starter), ...starter.commands];
  say('');
  say(project === process.cwd() ? 'Next, run:' : `Next, run in ${shownPath(project)}:`);
  for (const step of steps) say(`  ${step}`);
  say(`To see a desync, ${starter.desync}.`);
}

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a subject, a test and a CI workflow to start from; overwrites nothing')
    .argument('[dir]', "the project's top folder", '.')
    .option('--native', 'write a C++ program, its subject and a workflow instead')
    .action(init);
}
