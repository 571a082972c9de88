// A bundle carries some files as text. Where that text is compiled, it has a source map of its own,
// which is kept in a field of the bundle's map.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { TraceMap } from '@jridgewell/trace-mapping';

export interface SourceMaps {
  map: TraceMap;
  /** By the file that the text stands for. */
  textMaps: Map<string, TraceMap>;
}

export function withTextMaps(map: string, textMaps: Record<string, string>): string {
  return `{ "x_textMaps": ${JSON.stringify(textMaps)}, ${map.slice(1)}`;
}

export function readSourceMaps(bundlePath: string): SourceMaps {
  const { x_textMaps = {}, ...map } = JSON.parse(readFileSync(`${bundlePath}.map`, 'utf8'));
  const textMaps = Object.entries<string>(x_textMaps).map(
    ([file, text]) => [file, new TraceMap(text, pathToFileURL(file).href)] as const,
  );
  return { map: new TraceMap(map, pathToFileURL(bundlePath).href), textMaps: new Map(textMaps) };
}
