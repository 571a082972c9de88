// Finds the earlier version's files and its subject, in a revision or in a folder.
import { cpSync, existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { foldersAbove, isFolder, isWithin, shownPath } from '../plumbing/files.js';
import { InputError } from '../plumbing/input-error.js';
import {
  commitOf,
  inEarlier,
  inToday,
  linkPackages,
  repositoryOf,
  type Trees,
  treesIn,
  writeCommit,
} from './checkout.js';

/** Today's subject. */
export interface Today {
  name: string;
  path: string;
  /** The files of its bundle. */
  sources: string[];
}

export interface Earlier extends Trees {
  /** The commit, or the folder's absolute path. */
  id: string;
  subjectPath: string;
  /** Today's files that stand in for a subject that it did not have yet. */
  borrowed: string[];
}

/** A file that imports one of these describes a game, and is no part of it. */
const DESCRIBES = /['"](lockcheck|fast-check)(\/\w+)?['"]/;

const ADVICE =
  'If it needs other packages, or files that git does not track, such as build output, check it out in a folder, install and build it there, and give that folder to --against.';

/** The temporary folder's name would mean nothing to the reader. */
export function refusal(against: string, { earlier }: Trees, cause: string): InputError {
  const told = cause.split(earlier).join(against);
  return new InputError(`Cannot play the game as it is in ${against}: ${told}\n  ${ADVICE}`);
}

export const filesIn = (cwd: string, pattern = '**') =>
  globSync(pattern, { cwd, ignore: '**/node_modules/**', followSymbolicLinks: false })
    .sort()
    .map((path) => join(cwd, path));

/** At today's path, or else in a file that has since been moved. */
function subjectIn(trees: Trees, { name, path }: Today): string | undefined {
  if (existsSync(inEarlier(trees, path))) return inEarlier(trees, path);
  return filesIn(trees.earlier, '**/*.{js,ts,mjs,mts,cjs,cts}').find((file) => {
    const text = existsSync(inToday(trees, file)) ? '' : readFileSync(file, 'utf8');
    return /defineSubject\s*[(<]/.test(text) && text.split(/['"`]/).includes(name);
  });
}

/** Copies the subject, with its helpers: the files of its folder if that is new too. */
function borrowSubject(trees: Trees, { path, sources }: Today): string[] {
  const isNew = (file: string) =>
    isWithin(trees.today, file) && !existsSync(inEarlier(trees, file));
  const helpers = isNew(dirname(path)) ? filesIn(dirname(path)) : [];
  const describing = sources.filter(
    (file) => isNew(file) && DESCRIBES.test(readFileSync(file, 'utf8')),
  );
  const borrowed = [...new Set([path, ...helpers, ...describing])];
  for (const file of borrowed) cpSync(file, inEarlier(trees, file));
  return borrowed;
}

/** In a temporary tree, which may be written to. */
function completed(trees: Trees, id: string, today: Today): Earlier {
  const own = subjectIn(trees, today);
  const borrowed = own ? [] : borrowSubject(trees, today);
  for (const folder of foldersAbove(today.path)) {
    linkPackages(trees, join(folder, 'node_modules'));
    // A project's packages, and the kind of its modules, may be settled above its repository.
    const manifest = join(folder, 'package.json');
    if (!isWithin(trees.today, folder) && existsSync(manifest))
      cpSync(manifest, inEarlier(trees, manifest));
  }
  return { ...trees, id, subjectPath: own ?? inEarlier(trees, today.path), borrowed };
}

async function inFolder(folder: string, today: Today, scratch: string): Promise<Earlier> {
  const here = realpathSync('.');
  const above = foldersAbove(today.path);
  const top = above.includes(here) ? here : above[0];
  const repository = await repositoryOf(above[0]).catch(() => top);
  // It may stand for the repository, for the working folder, or for any folder around the subject.
  const roots = [repository, top, ...above.toReversed()];
  const root = roots.find((one) => existsSync(join(folder, relative(one, today.path))));
  const given = {
    today: root ?? (isFolder(join(folder, relative(repository, top))) ? repository : top),
    earlier: folder,
  };
  const subjectPath = subjectIn(given, today);
  if (subjectPath) return { ...given, id: folder, subjectPath, borrowed: [] };

  const isThere = (file: string) =>
    isWithin(given.today, file) && existsSync(inEarlier(given, file));
  if (!today.sources.some(isThere))
    throw new InputError(
      `The folder ${folder} holds neither ${shownPath(today.path)} nor any file that it imports.`,
    );
  const trees = treesIn(scratch, given.today);
  const filter = (path: string, place: string) => {
    if (basename(path) === 'node_modules') linkPackages({ ...trees, today: folder }, path, place);
    return !['node_modules', '.git'].includes(basename(path));
  };
  cpSync(folder, trees.earlier, { recursive: true, filter });
  return completed(trees, folder, today);
}

/** @param against A revision, or else a folder. */
export async function findEarlier(against: string, today: Today, scratch: string) {
  let repository: string;
  let commit: string;
  try {
    repository = await repositoryOf(dirname(today.path));
    commit = await commitOf(repository, against);
  } catch (error) {
    if (isFolder(against)) return inFolder(realpathSync(against), today, scratch);
    const cause = (error as Error).message;
    throw new InputError(
      `Cannot play ${shownPath(today.path)} against ${against}: ${cause} There is no folder ${resolve(against)} either.`,
    );
  }
  const trees = treesIn(scratch, repository);
  await writeCommit(trees, repository, commit, scratch);
  return completed(trees, commit, today);
}
