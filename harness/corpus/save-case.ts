import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, realpath, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { writeText } from '../plumbing/files.js';
import { InputError } from '../plumbing/input-error.js';
import { inlineJson } from '../plumbing/text.js';
import { type CaseData, sourceOf, subjectSeenFrom } from './case-schema.js';

const NAME_LENGTH_MAX = 80;

/** A name as part of a path, on any system: it cannot climb out of its folder or hide. */
function fileNameFor(name: string): string {
  return name.replace(/[^\p{L}\p{M}\p{N} _.+-]|^[. ]|[. ]$/gu, '_').slice(0, NAME_LENGTH_MAX);
}

export function subjectFolder(corpus: string, subjectName: string): string {
  return join(corpus, fileNameFor(subjectName));
}

/** Named by what it tests, not by where its subject is or what is expected of it. */
export function caseFileName(data: CaseData): string {
  const { $schema, subject, against, expect, note, failure, ...tested } = data;
  const inKeyOrder = (_: string, value: unknown) =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const digest = createHash('sha256').update(JSON.stringify(tested, inKeyOrder)).digest('hex');
  return `${fileNameFor(data.property)}-${digest.slice(0, 8)}.json`;
}

/** One line for each member, and for each command. */
export function caseText(data: CaseData): string {
  const members = Object.entries(data).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const isList =
      Array.isArray(value) &&
      value.some((item) => typeof item === 'object' && !Array.isArray(item));
    const text = isList
      ? `[\n    ${value.map(inlineJson).join(',\n    ')}\n  ]`
      : inlineJson(value);
    return `  ${JSON.stringify(key)}: ${text}`;
  });
  return `{\n${members.join(',\n')}\n}\n`;
}

/**
 * Writes a case unless the folder has it already, in which event its `expect` and `note` stand.
 *
 * @param data A case whose subject is named from the working folder.
 */
export async function saveCase(folder: string, data: CaseData) {
  const path = join(folder, caseFileName(data));
  if (existsSync(path)) return { path, isNew: false };
  await writeCase(path, data);
  return { path, isNew: true };
}

/** A corpus that cannot be written must not cost a run its failure, whose report holds the case. */
export function saveCaseOrWarn(folder: string, data: CaseData, warn: (text: string) => void) {
  return saveCase(folder, data).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    return void warn(`warning: ${error.message}`);
  });
}

/** Puts a case in the place of another, under its own name, and gives its path. */
export async function replaceCase(oldPath: string, data: CaseData): Promise<string> {
  const path = join(dirname(oldPath), caseFileName(data));
  await writeCase(path, data);
  if (resolve(path) !== resolve(oldPath)) await rm(oldPath);
  return path;
}

export async function writeCase(path: string, data: CaseData): Promise<void> {
  // If the folder cannot be made, writing says why.
  const folder = await mkdir(dirname(path), { recursive: true })
    .then(() => realpath(dirname(path)))
    .catch(() => dirname(path));
  const seen = (reference: string) => subjectSeenFrom(folder, sourceOf(process.cwd(), reference));
  const against = data.against && seen(data.against);
  await writeText(path, caseText({ ...data, subject: seen(data.subject), against }));
}
