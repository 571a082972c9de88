// The last step of bundling. It counts branches and makes classes readable, only ever by inserting
// text within a line, and keeps beside the bundle what is needed to take the insertions out again.

import { copyFile, mkdtemp, readFile, realpath, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { type Author, isGame } from './authors.js';
import { callHooks } from './call-hooks.js';
import { classTableOf, type FoundClass } from './class-ids.js';
import { countBranches } from './count-branches.js';
import { declareClasses, fieldNamesIn } from './declare-classes.js';
import { declareClosures } from './declare-closures.js';
import { BUNDLE, emptyTable, locatorOf, type Notes, notesOf } from './notes.js';
import { CARRIED_PRELUDE, preludeFor } from './prelude.js';
import { Script } from './script.js';
import { quote } from './script-edits.js';
import { countSites } from './sites.js';

/** Writes a bundle from its plain code, and fills in its notes. */
async function write(path: string, code: string, notes: Notes, counts: (by: Author) => boolean) {
  const { table, insertions } = notes;
  const classes: FoundClass[][] = [];
  const fieldNames: string[][] = [];

  function edit(text: string, file: string): Script {
    const sourceType = file === BUNDLE ? 'module' : 'script';
    const script = new Script(text, sourceType, locatorOf(path, notes, file));
    countSites(script, table);
    // Before the rest, since a block must go around a statement that is all one expression.
    countBranches(script, table, counts);
    declareClosures(script);
    classes.push(declareClasses(script));
    fieldNames.push(fieldNamesIn(script));
    return script;
  }

  const bundle = edit(code, BUNDLE);
  callHooks(bundle);
  for (const { text, file, offset } of bundle.carried()) {
    // What the bundle has under this file's name is only the code that loads it.
    delete table.lines[file];
    table.functions = table.functions.filter((found) => found.file !== file);
    const edited = edit(text, file).apply(CARRIED_PRELUDE);
    if (edited.text === CARRIED_PRELUDE + text) continue;
    insertions[file] = edited.insertions;
    // The old text stays behind the new one, so that this too is an insertion.
    bundle.insert(offset, `${quote(`${edited.text}\n}`)} ?? `);
  }
  const edited = bundle.apply(preludeFor(table, classTableOf(classes.flat()), fieldNames.flat()));
  insertions[BUNDLE] = edited.insertions;
  await writeFile(path, edited.text);
  await writeFile(`${path}.notes`, JSON.stringify(notes));
}

/** Rewrites a finished bundle, which has its source map beside it. Only the game is counted. */
export async function instrumentBundle(
  bundlePath: string,
  subjectPath: string,
  gamePackages: string[] = [],
  textMaps: Notes['textMaps'] = {},
): Promise<void> {
  await copyFile(bundlePath, `${bundlePath}.plain`);
  const authors = { subjectPath, gamePackages };
  const notes = { authors, textMaps, table: emptyTable(), insertions: {} };
  await write(bundlePath, await readFile(bundlePath, 'utf8'), notes, isGame);
}

/** Writes a second bundle that counts in dependencies too, under further indexes, and gives its path. */
export async function bundleCountingDependencies(bundlePath: string): Promise<string> {
  // Beside the first one's folder, since the source map's paths are relative.
  const folder = await realpath(await mkdtemp(`${dirname(bundlePath)}-`));
  const path = join(folder, basename(bundlePath));
  await copyFile(`${bundlePath}.map`, `${path}.map`);
  const first = notesOf(bundlePath);
  const notes = { ...first, table: emptyTable(first.table.counters), insertions: {} };
  await write(path, await readFile(`${bundlePath}.plain`, 'utf8'), notes, (by) => by !== 'none');
  return path;
}
