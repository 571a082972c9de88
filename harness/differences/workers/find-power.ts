// `libm` reaches `**` only by rewriting the bundle, and a worker's files are no part of that.
import type { NodeHost } from '../node-host.js';

const COMMENT_OR_STRING = /\/\*.*?\*\/|\/\/[^\n]*|(["'])(?:\\.|(?!\1)[^\\\n])*\1/gs;
/** Squares, roots, bigints and whole literals are the same on every engine. */
const EXACT_POWER = /\*\*=? *(2|0?\.5|\d+n)(?![\w.])|(?<![\w.])\d+(n *\*\*| *\*\* *\d+(?![\w.]))/g;
const RELATIVE_IMPORT = /(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"']+)["']/g;

const hasPower = (code: string) =>
  code.replace(COMMENT_OR_STRING, '').replace(EXACT_POWER, '').includes('**');

/** Names the first of a worker's own files that raises to a power, if any does. */
export function findPower(script: unknown, isCode: unknown, node: NodeHost): string | undefined {
  const { fs, url } = node;
  const text = String(script);
  if (isCode || text.startsWith('data:')) {
    return hasPower(isCode ? text : unescape(text)) ? 'its code' : undefined;
  }
  const files = new Set([script instanceof URL ? text : url.pathToFileURL(text).href]);
  for (const file of files) {
    const isFile = (path: string) => fs.statSync(path, { throwIfNoEntry: false })?.isFile();
    const path = ['', '.js', '/index.js'].map((end) => url.fileURLToPath(file + end)).find(isFile);
    const code = path ? fs.readFileSync(path, 'utf8') : '';
    if (hasPower(code)) return path;
    for (const [, name] of code.matchAll(RELATIVE_IMPORT)) {
      files.add(new URL(name, url.pathToFileURL(path as string)).href);
    }
  }
  return undefined;
}
