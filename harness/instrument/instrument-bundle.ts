// The last step of bundling. It counts branches and makes classes readable, only ever by inserting
// text within a line, and keeps beside the bundle what is needed to take the insertions out again.

import { readFileSync } from 'node:fs';
import { copyFile, mkdtemp, readFile, realpath, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { decodedMappings, type TraceMap, traceSegment } from '@jridgewell/trace-mapping';
import type { AnyNode } from 'acorn';
import { GENERATOR_FILE } from '../differences/usage-log.js';
import { InputError } from '../plumbing/input-error.js';
import { BRANCHES } from '../runtime/branches.js';
import { DECLARATIONS } from '../state/declarations.js';
import { type Authors, authorOf } from './authors.js';
import { callHooks, HOOK, hooksPrelude } from './call-hooks.js';
import { classTableOf, type FoundClass } from './class-ids.js';
import {
  type BranchTable,
  COUNTS,
  countBranches,
  countersPrelude,
  emptyTable,
} from './count-branches.js';
import { declarationsPrelude, fieldNamesIn } from './declarations-prelude.js';
import { DECLARE, declareClasses, quote } from './declare-classes.js';
import { CAPTURE, declareClosures } from './declare-closures.js';
import { scriptsIn } from './forms.js';
import { parseScript, Scopes } from './scopes.js';
import {
  columnBefore,
  type Insertions,
  type Locate,
  lastAtMost,
  ScriptEdits,
} from './script-edits.js';
import { readSourceMaps, type SourceMaps } from './text-maps.js';

/** The key under which the bundle's own insertions are kept, beside those of the scripts in it. */
const BUNDLE = '';

interface Notes {
  authors: Authors;
  table: BranchTable;
  insertions: Record<string, Insertions>;
}

/**
 * Runs before the subject, which may have a `Symbol` or a `Map` of its own. A function's text is
 * given with stand-ins for the counters and the bundler's helpers, so that it can be rebuilt where
 * they do not exist, as in a worker.
 */
function preludeFor(counters: number): string {
  const standIns = [
    [`${COUNTS}\\[\\w+\\]\\+\\+`, '0'],
    [`${COUNTS}\\[\\w+\\] \\+= `, ''],
    [DECLARE, '(() => {})'],
    [CAPTURE, '((...all) => all.pop())'],
    [`${HOOK}\\w+`, '((value) => value)'],
    ['\\b__name\\d*(?=\\()', "((made, value) => Object.defineProperty(made, 'name', { value }))"],
    ['\\b__pow\\d*(?=\\()', '(globalThis.$& ?? Math.pow)'],
  ].map(([pattern, text]) => `.replace(/${pattern}/g, ${quote(text)})`);
  return `const ${COUNTS} = (({ Function, Int32Array, Proxy, Reflect, Symbol }) => {
    const key = Symbol.for('${BRANCHES}'), value = new Int32Array(${counters});
    if (!globalThis[key]) Function.prototype.toString = new Proxy(Function.prototype.toString, {
      apply: (real, self) => Reflect.apply(real, self, [])${standIns.join('')},
    });
    Reflect.defineProperty(globalThis, key, { value, configurable: true, writable: true });
    return value;
  })(globalThis);`.replace(/\n\s*/g, ' ');
}

function filesOf(map: TraceMap): string[] {
  return map.resolvedSources.map((url) => (url.startsWith('file:') ? fileURLToPath(url) : url));
}

function locatorFor(edits: ScriptEdits, map: TraceMap): Locate {
  const files = filesOf(map);
  return (offset) => {
    const position = edits.positionOf(offset);
    const found = traceSegment(map, position.line - 1, position.column);
    if (!found || found.length === 1) return undefined;
    const name =
      found.length === 5 && found[0] === position.column ? map.names[found[4]] : undefined;
    return { file: files[found[1]], line: found[2] + 1, column: found[3], name };
  };
}

function instrument(
  code: string,
  { map, textMaps }: SourceMaps,
  authors: Authors,
  first?: BranchTable,
) {
  const notes: Notes = { authors, table: emptyTable(first), insertions: {} };
  const classes: FoundClass[] = [];
  const fieldNames: string[][] = [];
  const known = new Map<string, string>();
  const author = (file: string) =>
    known.get(file) ?? known.set(file, authorOf(file, authors)).get(file);
  const isOwn = (file: string) => author(file) === 'own';
  const isGame = (file: string) => isOwn(file) || author(file) === 'game';
  const isCounted = first ? (file: string) => author(file) !== 'none' : isGame;
  const isForeign = (file: string) => author(file) === 'none' || GENERATOR_FILE.test(file);

  function edit(edits: ScriptEdits, locate: Locate, counted: number[], isModule: boolean) {
    const needsWalk = ({ start, end }: AnyNode) =>
      isModule ? counted[lastAtMost(counted, end - 1)] >= start : counted.length > 0;
    const program = parseOrRefuse(edits, locate, isModule);
    const originIs = (test: (file: string) => boolean) => (offset: number) => {
      const file = locate(offset)?.file;
      return file !== undefined && test(file);
    };
    const body = program.body.filter(({ start }) => !originIs(isForeign)(start));
    const scopes = new Scopes({ ...program, body });
    declareClosures(scopes, edits, locate, isOwn);
    fieldNames.push(fieldNamesIn(scopes.program));
    countBranches(program, { edits, scopes, locate, isCounted, isGame, needsWalk }, notes.table);
    classes.push(...declareClasses(program, edits, locate, isOwn));
    if (!isModule) return program;
    callHooks(program, edits, {
      isForeign: originIs(isForeign),
      fileAt: (offset) => locate(offset)?.file,
    });
    return program;
  }

  function editScript(text: string, file: string): string | undefined {
    const edits = new ScriptEdits(text);
    const textMap = textMaps.get(file);
    const locate = textMap
      ? locatorFor(edits, textMap)
      : (offset: number) => ({ file, ...edits.positionOf(offset) });
    edit(edits, locate, isCounted(file) ? [0] : [], false);
    if (!edits.isEdited) return undefined;
    const shared = (key: string) => `globalThis[Symbol.for('${key}')]`;
    edits.prepend(
      `{ const ${COUNTS} = ${shared(BRANCHES)}, { declare: ${DECLARE}, capture: ${CAPTURE} } = ${shared(DECLARATIONS)}; `,
    );
    const edited = edits.apply();
    notes.insertions[file] = edited.insertions;
    return `${edited.text}\n}`;
  }

  const edits = new ScriptEdits(code);
  const locate = locatorFor(edits, map);
  const counts = filesOf(map).map(isCounted);
  const counted: number[] = [];
  for (const [line, segments] of decodedMappings(map).entries()) {
    for (const segment of segments) {
      if (counts[segment[1] ?? -1]) counted.push(edits.lineStarts[line] + segment[0]);
    }
  }
  const program = edit(edits, locate, counted, true);
  for (const { text, file, offset } of scriptsIn(program)) {
    // What the bundle has under this file's name is only the code that loads it.
    delete notes.table.lines[file];
    notes.table.functions = notes.table.functions.filter((found) => found.file !== file);
    const edited = editScript(text, file);
    // The old text stays behind the new one, so that this too is an insertion.
    if (edited) edits.insert(offset, `${quote(edited)} ?? `);
  }
  edits.prepend(
    preludeFor(notes.table.counters) +
      declarationsPrelude(classTableOf(classes, isOwn), fieldNames.flat()) +
      countersPrelude(notes.table) +
      hooksPrelude(),
  );
  const { text, insertions } = edits.apply();
  notes.insertions[BUNDLE] = insertions;
  return { text, notes };
}

function parseOrRefuse(edits: ScriptEdits, locate: Locate, isModule: boolean) {
  try {
    return parseScript(edits.text, isModule ? 'module' : 'script');
  } catch (error) {
    const { message, pos } = error as SyntaxError & { pos?: number };
    const place = pos === undefined ? undefined : locate(pos);
    const where = place ? `${place.file}:${place.line}:${place.column + 1}: ` : '';
    throw new InputError(
      `Cannot load the subject: ${where}${message.replace(/ \(\d+:\d+\)$/, '')}`,
    );
  }
}

async function write(path: string, code: string, authors: Authors, first?: BranchTable) {
  const { text, notes } = instrument(code, readSourceMaps(path), authors, first);
  await Promise.all([writeFile(path, text), writeFile(`${path}.notes`, JSON.stringify(notes))]);
}

/** Rewrites a finished bundle, which has its source map beside it. Only the game is counted. */
export async function instrumentBundle(
  bundlePath: string,
  subjectPath: string,
  gamePackages: string[] = [],
): Promise<void> {
  const code = await readFile(bundlePath, 'utf8');
  await writeFile(`${bundlePath}.plain`, code);
  await write(bundlePath, code, { subjectPath, gamePackages });
}

/** Writes a second bundle that counts in dependencies too, under further indexes, and gives its path. */
export async function bundleCountingDependencies(bundlePath: string): Promise<string> {
  // Beside the first one's folder, since the source map's paths are relative.
  const folder = await realpath(await mkdtemp(`${dirname(bundlePath)}-`));
  const path = join(folder, basename(bundlePath));
  await copyFile(`${bundlePath}.map`, `${path}.map`);
  const { authors, table } = notesOf(bundlePath);
  await write(path, await readFile(`${bundlePath}.plain`, 'utf8'), authors, table);
  return path;
}

let latest: { bundlePath: string; notes: Notes } | undefined;

export function notesOf(bundlePath: string): Notes {
  if (latest?.bundlePath !== bundlePath) {
    latest = { bundlePath, notes: JSON.parse(readFileSync(`${bundlePath}.notes`, 'utf8')) };
  }
  return latest.notes;
}

/** A frame's column without the insertions, in the bundle or in a script that it carries. From 1. */
export function plainColumn(
  bundlePath: string,
  line: number,
  column: number,
  script = BUNDLE,
): number {
  return columnBefore(notesOf(bundlePath).insertions[script] ?? {}, line, column - 1) + 1;
}
