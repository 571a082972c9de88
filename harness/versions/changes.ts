// Which lines and files differ between two versions, and which counters tell that such a line ran.
import { existsSync } from 'node:fs';
import { basename, dirname, parse } from 'node:path';
import { notesOf } from '../instrument/notes.js';
import { contentOf, sourcesOf } from '../load/digest-sources.js';
import { DEPENDENCY_FILE } from '../load/project.js';
import { SCRIPT_FILE } from '../load/scripts.js';
import { isWithin, shownPath } from '../plumbing/files.js';
import { git, inEarlier, inToday, type Trees } from './checkout.js';
import { filesIn } from './find-earlier.js';

export interface ChangedLine {
  /** Such as `rules.ts:12`. */
  place: string;
  counters: number[];
}

/** Comments, and lines that only open or close something. */
const HOLDS_NO_CODE = /^\s*(\/[/*].*|\*[ /].*|[\s*()[\]{};,]*)$/;
const NATIVE_SOURCE = /\.([ch](c|h|pp|xx)?|inl|ipp|inc)$/;
const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm;

const range = (first: string, count = '1') =>
  Array.from({ length: Number(count) }, (_, at) => Number(first) + at);

/** The lines of `file` that are new or changed, and those of `old` that went with nothing in their place. */
async function diffLines(old: string | undefined, file: string) {
  if (old === undefined)
    return { added: range('1', `${contentOf(file).split('\n').length}`), removed: [] };
  const flags = ['--no-index', '--no-ext-diff', '--no-color', '--ignore-space-change', '-U0'];
  const args = ['diff', ...flags, '--inter-hunk-context=0', '--', old, file];
  // It ends with status 1 where the files differ.
  const patch: string =
    contentOf(old) === contentOf(file)
      ? ''
      : await git(dirname(file), args).catch((error) => error.stdout || Promise.reject(error));
  const hunks = [...patch.matchAll(HUNK)];
  return {
    added: hunks.flatMap(([, , , first, count]) => range(first, count)),
    removed: hunks.flatMap(([, first, count, , added]) =>
      added === '0' ? range(first, count) : [],
    ),
  };
}

/** Those of the lines that hold code. A line within a statement counts as its first. */
function withCounters(
  file: string,
  lines: number[],
  counters: Record<number, number[]>,
  name: (line: number) => string,
) {
  const texts = lines.length > 0 ? contentOf(file).split('\n') : [];
  return lines.flatMap((line): ChangedLine[] => {
    let start = line;
    while (start > 0 && !counters[start]) start--;
    if (start === 0 || HOLDS_NO_CODE.test(texts[line - 1])) return [];
    return [{ place: name(line), counters: counters[start] }];
  });
}

/** For each of the two bundles, its changed lines. Those of the earlier one are the removed ones. */
export async function changedLines(trees: Trees, bundles: readonly string[]) {
  const [then, now] = bundles.map((bundle) => notesOf(bundle).table.lines);
  const gone = Object.keys(then).filter((file) => !existsSync(inToday(trees, file)));
  const changed: [ChangedLine[], ChangedLine[]] = [[], []];
  for (const file of Object.keys(now).sort()) {
    const moved = gone.filter((one) => basename(one) === basename(file));
    const old = [file, inEarlier(trees, file), ...moved].find((one) => Object.hasOwn(then, one));
    const { added, removed } = await diffLines(old, file);
    const place = (line: number) => `${shownPath(file)}:${line}`;
    changed[1] = changed[1].concat(withCounters(file, added, now[file], place));
    if (old === undefined) continue;
    const oldPlace = (line: number) => `${place(line)} (removed)`;
    changed[0] = changed[0].concat(withCounters(old, removed, then[old], oldPlace));
  }
  return changed;
}

/**
 * Today's paths of the changed files whose lines are not counted, and that the game may read: those
 * that it imports, names, or has in a folder that it names, and a native program's sources.
 */
export function changedFiles(trees: Trees, bundles: readonly string[]): string[] {
  const { lines } = notesOf(bundles[1]).table;
  const imported = new Set(sourcesOf(bundles[1]).filter((file) => isWithin(trees.today, file)));
  const scripts = Object.keys(lines).map(contentOf).join('\n');
  const isNamed = (name: string) => [...`'"\`/`].some((start) => scripts.includes(start + name));
  const mayBeRead = (file: string) =>
    NATIVE_SOURCE.test(file) ||
    (!SCRIPT_FILE.test(file) && (isNamed(parse(file).name) || isNamed(basename(dirname(file)))));
  const others = filesIn(trees.earlier).map((file) => inToday(trees, file));
  return [...new Set([...imported, ...others.filter(mayBeRead)])].filter((file) => {
    const old = inEarlier(trees, file);
    const isCode = Object.hasOwn(lines, file);
    const isShared = DEPENDENCY_FILE.test(file) && !existsSync(old);
    const isSetting = /^(package|tsconfig.*)\.json$/.test(basename(file));
    return !isCode && !isShared && !isSetting && contentOf(file) !== contentOf(old);
  });
}
