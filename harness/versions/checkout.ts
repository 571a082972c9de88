// Writes a revision's files into a temporary folder. It only ever reads the user's repository.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { basename, join, parse, relative, resolve } from 'node:path';
import { promisify } from 'node:util';
import { findProgram } from '../drivers/find-engine.js';
import { DEPENDENCY_FILE } from '../load/project.js';
import { isFolder, isWithin } from '../plumbing/files.js';
import { InputError } from '../plumbing/input-error.js';

/** The top folders of two versions of one project. */
export interface Trees {
  today: string;
  earlier: string;
}

export const inEarlier = (trees: Trees, path: string) =>
  join(trees.earlier, relative(trees.today, path));
export const inToday = (trees: Trees, path: string) =>
  join(trees.today, relative(trees.earlier, path));

const SUBMODULE_MODE = '160000';

/** What git prints. Rejects with its complaint, and with its output as `stdout`. */
export async function git(cwd: string, args: string[], indexFile?: string): Promise<string> {
  const program = findProgram('git');
  if (!program) throw new InputError('--against needs git, which is not on the PATH.');
  // In a hook, these would lead every call to the repository and the index that run it.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...inherited } = process.env;
  const env = { ...inherited, GIT_INDEX_FILE: indexFile };
  // With these, git would leave files out, or write into the repository.
  const settings = ['sparseCheckout', 'splitIndex', 'fsmonitor'].flatMap((name) => [
    '-c',
    `core.${name}=false`,
  ]);
  const options = { cwd, env, maxBuffer: Infinity };
  return promisify(execFile)(program, [...settings, ...args], options).then(
    ({ stdout }) => stdout,
    ({ stderr, stdout, message }) => {
      throw Object.assign(new InputError(`git failed: ${(stderr || message).trim()}`), { stdout });
    },
  );
}

export async function repositoryOf(folder: string): Promise<string> {
  return realpathSync((await git(folder, ['rev-parse', '--show-toplevel'])).trimEnd());
}

export async function commitOf(repository: string, revision: string): Promise<string> {
  const args = ['rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`];
  return git(repository, args).then(
    (commit) => commit.trim(),
    async () => {
      const isShallow = await git(repository, ['rev-parse', '--is-shallow-repository']);
      const advice = isShallow.startsWith('true')
        ? ' It is a shallow clone: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.'
        : '';
      throw new InputError(`${repository} has no revision ${revision}.${advice}`);
    },
  );
}

/** Gives the earlier tree today's installed packages. Those of a workspace lead to its own code. */
export function linkPackages(trees: Trees, packages: string, place = inEarlier(trees, packages)) {
  if (!isFolder(packages) || existsSync(place)) return;
  mkdirSync(place, { recursive: true });
  for (const name of readdirSync(packages)) {
    const path = join(packages, name);
    if (name.startsWith('@')) linkPackages(trees, path, join(place, name));
    // Tools keep their caches in hidden folders, which the two versions must not share.
    else if (!name.startsWith('.') && isFolder(path)) {
      const real = realpathSync(path);
      const isOwn = isWithin(trees.today, real) && !DEPENDENCY_FILE.test(real);
      // A workspace may link to lockcheck itself, which is always today's.
      const target = isOwn && name !== 'lockcheck' ? inEarlier(trees, real) : real;
      symlinkSync(target, join(place, name), 'junction');
    }
  }
}

export async function writeCommit(
  trees: Trees,
  repository: string,
  commit: string,
  scratch: string,
) {
  const folder = inEarlier(trees, repository);
  const index = join(scratch, `index-${commit}`);
  const list = async (args: string[]) =>
    (await git(repository, ['ls-files', '-z', ...args], index)).split('\0');
  mkdirSync(folder, { recursive: true });
  await git(repository, ['read-tree', commit], index);
  await git(repository, ['checkout-index', '--all', `--prefix=${folder}/`], index);
  for (const entry of await list(['--stage'])) {
    const [, mode, id, path = ''] = /^(\d+) (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    const submodule = join(repository, path);
    // One that is not checked out is no part of today's game either.
    if (mode === SUBMODULE_MODE && existsSync(join(submodule, '.git')))
      await writeCommit(trees, submodule, await commitOf(submodule, id), scratch);
  }
  for (const path of await list(['--others', '--directory'])) {
    if (basename(path) === 'node_modules') linkPackages(trees, resolve(repository, path));
    // These are the machine's settings, and no part of a version.
    if (/^\.env(\.|$)/.test(basename(path)) && !path.endsWith('/'))
      cpSync(join(repository, path), join(folder, path));
  }
}

/** Trees whose earlier one lies as deep in `scratch` as today's does in the file system. */
export function treesIn(scratch: string, today: string): Trees {
  return { today, earlier: join(scratch, 'tree', relative(parse(today).root, today)) };
}
