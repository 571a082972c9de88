import { readFileSync, realpathSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type { Difference } from '../contract/differences.js';
import type { Frame, RawCallSite } from '../differences/usage-log.js';
import { plainColumn } from './instrument-bundle.js';

export type { RawCallSite };

/** Where in its original source the subject used a built-in that differs. */
export interface CallSite extends Frame {
  difference: Difference;
  builtIn: string;
}

/** A report locates many frames in one bundle, and its map can be megabytes long. */
let latest: { bundlePath: string; map: TraceMap } | undefined;

function sourceMapOf(bundlePath: string): TraceMap {
  if (latest?.bundlePath !== bundlePath) {
    const mapPath = `${bundlePath}.map`;
    const map = new TraceMap(readFileSync(mapPath, 'utf8'), pathToFileURL(mapPath).href);
    latest = { bundlePath, map };
  }
  return latest.map;
}

function toPath(file: string): string {
  return file.startsWith('file:') ? fileURLToPath(file) : file.replace(/\?instance=\d+$/, '');
}

/** A frame's place in the original source. A frame outside the bundle is there already. */
export function locateFrame(frame: Frame, bundlePath: string): Frame | undefined {
  const file = toPath(frame.file);
  const bundle = realpathSync(bundlePath);
  if (file !== bundle && file !== bundlePath) {
    return { ...frame, file, column: plainColumn(bundle, frame.line, frame.column, file) };
  }
  const { source, line, column } = originalPositionFor(sourceMapOf(bundle), {
    line: frame.line,
    column: Math.max(plainColumn(bundle, frame.line, frame.column) - 1, 0),
  });
  return source === null ? undefined : { file: toPath(source), line, column: column + 1 };
}

/** The innermost frame that has an original source. */
export function locateCallSite(site: RawCallSite, bundlePath: string): CallSite | undefined {
  for (const frame of site.frames) {
    const place = locateFrame(frame, bundlePath);
    if (place) return { difference: site.difference, builtIn: site.builtIn, ...place };
  }
  return undefined;
}
