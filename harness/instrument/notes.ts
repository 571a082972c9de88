// What is kept beside a bundle, to tell what its counters mean and where its code came from.
import { readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { TraceMap, traceSegment } from '@jridgewell/trace-mapping';
import type { Difference } from '../contract/differences.js';
import { type Authors, authorOf } from './authors.js';
import type { Locate } from './script.js';
import type { Insertions } from './script-edits.js';

/** Stands for the counter of code that runs whenever its file is imported. */
export const AT_IMPORT = -1;
/** Stands for the bundle itself, among the files of the scripts that it carries as text. */
export const BUNDLE = '';

/** Which counter tells whether a line or a function has run. */
export interface BranchTable {
  counters: number;
  /** The game's counters come first, so that they have the same indexes in each of its bundles. */
  gameCounters: number;
  /** File → line → the counters of the statements that start on it. */
  lines: Record<string, Record<number, number[]>>;
  /** `size` is in lines. */
  functions: { name: string; file: string; line: number; size: number; counter: number }[];
  sites: Site[];
}

/** Where the game calls a built-in that differs between machines. */
export interface Site {
  file: string;
  line: number;
  builtIn: string;
  difference: Difference;
  /** It rises exactly when the call is made. */
  counter: number;
}

export interface Notes {
  authors: Authors;
  table: BranchTable;
  /** By script: what must be taken out again, for its source map to hold. */
  insertions: Record<string, Insertions>;
  /** The source maps of those carried scripts that were compiled. */
  textMaps: Record<string, string>;
}

/** @param counters How many an earlier bundle of the same game has. */
export function emptyTable(counters = 0): BranchTable {
  return { counters, gameCounters: 0, lines: {}, functions: [], sites: [] };
}

export function newCounter(table: BranchTable, isInGame: boolean): number {
  const counter = isInGame ? table.gameCounters++ : table.counters;
  table.counters = Math.max(table.counters, counter + 1);
  return counter;
}

let latest: { bundlePath: string; notes: Notes } | undefined;

export function notesOf(bundlePath: string): Notes {
  if (latest?.bundlePath !== bundlePath) {
    latest = { bundlePath, notes: JSON.parse(readFileSync(`${bundlePath}.notes`, 'utf8')) };
  }
  return latest.notes;
}

/** For places in a script as it was before the insertions. One with no source map is its own origin. */
export function locatorOf(
  bundlePath: string,
  { authors, textMaps }: Notes,
  script: string,
): Locate {
  const text = script === BUNDLE ? readFileSync(`${bundlePath}.map`, 'utf8') : textMaps[script];
  if (!text) {
    const author = authorOf(script, authors);
    return (line, column) => ({ file: script, line, column, author });
  }
  const map = new TraceMap(text, pathToFileURL(script || bundlePath).href);
  const files = map.resolvedSources.map((url) =>
    url.startsWith('file:') ? fileURLToPath(url) : url,
  );
  const authorsOfFiles = files.map((file) => authorOf(file, authors));
  return (line, column) => {
    const found = traceSegment(map, line - 1, column);
    if (!found || found.length === 1) return undefined;
    const name = found.length === 5 && found[0] === column ? map.names[found[4]] : undefined;
    const [file, author] = [files[found[1]], authorsOfFiles[found[1]]];
    return { file, line: found[2] + 1, column: found[3], author, name };
  };
}
