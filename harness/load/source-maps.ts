import { realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Difference } from '../contract/differences.js';
import type { Frame, RawCallSite } from '../differences/usage-log.js';
import { BUNDLE, locatorOf, type Notes, notesOf } from '../instrument/notes.js';
import type { Locate } from '../instrument/script.js';
import { columnBefore } from '../instrument/script-edits.js';
import { shownPath, textIfAny } from '../plumbing/files.js';

/** It is bundled with a subject, but its use of buffers and files is not the subject's. */
const NATIVE_DRIVER =
  /[\\/]harness[\\/](drivers[\\/]native|plumbing[\\/]json-lines)[\\/][\w-]+\.[jt]s$/;

/** Where in its original source the subject used a built-in that differs. */
export interface CallSite extends Frame {
  difference: Difference;
  builtIn: string;
}

/** A report locates many frames in one bundle, and its map can be megabytes long. */
let latest: { notes: Notes; locators: Record<string, Locate> } | undefined;

function toPath(file: string): string {
  return file.startsWith('file:') ? fileURLToPath(file) : file.replace(/\?instance=\d+$/, '');
}

/** A frame's place in the original source. A frame outside the bundle is there already. */
export function locateFrame(frame: Frame, bundlePath: string): Frame | undefined {
  const file = toPath(frame.file);
  // A native frame has no column, and must not be given one.
  if (frame.column === 0) return { ...frame, file };
  const bundle = realpathSync(bundlePath);
  const notes = notesOf(bundle);
  const script = file === bundle || file === bundlePath ? BUNDLE : file;
  if (latest?.notes !== notes) latest = { notes, locators: {} };
  latest.locators[script] ??= locatorOf(bundle, notes, script);
  const column = columnBefore(frame.column - 1, notes.insertions[script]?.[frame.line]);
  const origin = latest.locators[script](frame.line, Math.max(column, 0));
  return origin && { file: origin.file, line: origin.line, column: origin.column + 1 };
}

/** The innermost frame that has an original source. */
export function locateCallSite(site: RawCallSite, bundlePath: string): CallSite | undefined {
  for (const frame of site.frames) {
    const place = locateFrame(frame, bundlePath);
    if (place && NATIVE_DRIVER.test(place.file)) return undefined;
    if (place) return { difference: site.difference, builtIn: site.builtIn, ...place };
  }
  return undefined;
}

/** The text at a place. A package's source map may name files that it does not ship. */
export function sourceLine({ file, line }: Frame): string {
  return textIfAny(file).split('\n')[line - 1] ?? '';
}

/** The innermost frame of a stack trace that is in the subject's own source. */
export function placeOfThrow(trace: string, bundlePath: string): Frame | undefined {
  // A stack that overflowed ends in any of the functions that recur.
  if (trace.startsWith('RangeError: Maximum call stack')) return undefined;
  const frame = /subject\.mjs(?:\?instance=\d+)?:(\d+):(\d+)/.exec(trace);
  if (frame === null) return undefined;
  const [line, column] = [Number(frame[1]), Number(frame[2])];
  const place = locateFrame({ file: bundlePath, line, column }, bundlePath);
  return place && { ...place, file: shownPath(place.file) };
}
