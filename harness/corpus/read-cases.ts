import { existsSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import type { Trial } from '../contract/scenario.js';
import type { Builds } from '../play/machines.js';
import { isFolder, realPathOf, shownPath } from '../plumbing/files.js';
import { InputError } from '../plumbing/input-error.js';
import { readJson } from '../plumbing/read-json.js';
import { CASE_FORMAT, type CaseData, caseSchema, sourceOf } from './case-schema.js';
import { trialOfCase } from './case-trial.js';
import { subjectFolder } from './save-case.js';

export interface StoredCase {
  path: string;
  data: CaseData;
  trial: Trial;
  /** The built-in name, or the absolute path, of the subject that it names. */
  source: string;
  /** The commit, or the folder's absolute path, of the version that its first peer plays. */
  against?: string;
}

/** Hidden files are an editor's or a file system's, such as macOS's `._name.json`. */
const CASE_FILE = /(^|[/\\])[^./\\][^/\\]*\.json$/i;

export async function readCase(path: string): Promise<StoredCase> {
  const data = await readJson(path, { noun: 'case', version: CASE_FORMAT, schema: caseSchema });
  const folder = dirname(await realpath(path));
  const source = sourceOf(folder, data.subject);
  const against = data.against && sourceOf(folder, data.against);
  try {
    return { path, data, source, against, trial: trialOfCase(data) };
  } catch (error) {
    throw new InputError(`${path}: is not a valid case: ${(error as Error).message}`);
  }
}

/** The case files in a folder and below it, in name order. A folder that is not there has none. */
async function casePathsIn(folder: string): Promise<string[]> {
  const names = await readdir(folder, { recursive: true }).catch((error) => {
    if (error.code === 'ENOENT') return [];
    throw new InputError(`${folder}: cannot be read as a folder of cases: ${error.message}`);
  });
  return names
    .filter((name) => CASE_FILE.test(name))
    .sort()
    .map((name) => join(folder, name));
}

/** One by one, so that of several damaged files the first is always the one named. */
export async function readCases(paths: readonly string[]): Promise<StoredCase[]> {
  const cases: StoredCase[] = [];
  for (const path of paths)
    for (const file of isFolder(path) ? await casePathsIn(path) : [path])
      cases.push(await readCase(file));
  return cases;
}

/**
 * A subject's cases: those in its folder, and those elsewhere in the corpus that name its module,
 * as they do after it has been renamed. A run of two versions has cases of its own.
 */
export async function findCases(corpus: string, { subject, source, earlier }: Builds) {
  const folder = subjectFolder(corpus, subject.name);
  const own = new Set(await casePathsIn(folder));
  const paths: string[] = [];
  const warnings = new Set<string>();
  for (const path of new Set([...own, ...(await casePathsIn(corpus))])) {
    // A damaged file is for the run of its own subject to refuse.
    const stored = await readCase(path).catch(() => undefined);
    const cases = `The cases in ${shownPath(dirname(path))}`;
    const isStray =
      stored && !own.has(path) && (await realPathOf(stored.source)) === (await realPathOf(source));
    if (isStray)
      warnings.add(
        `${cases} name this subject, and were played. Move them to ${shownPath(folder)}.`,
      );
    if (isStray || own.has(path)) {
      if (!stored || !stored.against === !earlier) paths.push(path);
    } else if (stored && isAbsolute(stored.source) && !existsSync(stored.source)) {
      warnings.add(
        `${cases} were not played: their subject, ${shownPath(stored.source)}, is gone. If it has moved, change their "subject".`,
      );
    }
  }
  return { paths, warnings: [...warnings] };
}
