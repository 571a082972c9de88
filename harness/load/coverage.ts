import { shownPath } from '../plumbing/files.js';
import { AT_IMPORT } from './count-branches.js';
import { notesOf } from './instrument-bundle.js';

/** How much of the subject's own files has run. */
export interface Coverage {
  /** Lines that hold code. */
  lines: number;
  linesRun: number;
  /** A bit for each line, in base 64: whether it ran. Shards are joined by it. */
  lineMask: string;
  /** The functions that never ran, largest first. `size` is in lines. */
  neverRan: { name: string; file: string; line: number; size: number }[];
  lcov: string;
}

/** @param hit The indexes of the branch counters that were not 0. */
export function coverageOf(bundlePath: string, hit: ReadonlySet<number>): Coverage {
  const { table } = notesOf(bundlePath);
  const ran = (counter: number) => counter === AT_IMPORT || hit.has(counter);
  const bits: boolean[] = [];
  const coverage = { lines: 0, linesRun: 0, lcov: '' };
  for (const file of Object.keys(table.lines).sort()) {
    const pairs = table.lines[file];
    const lines = new Map<number, boolean>();
    for (let at = 0; at < pairs.length; at += 2) {
      lines.set(pairs[at], lines.get(pairs[at]) || ran(pairs[at + 1]));
    }
    const linesRun = [...lines.values()].filter(Boolean).length;
    for (const [, hasRun] of [...lines].sort(([a], [b]) => a - b)) bits.push(hasRun);
    coverage.lines += lines.size;
    coverage.linesRun += linesRun;
    const functions = table.functions.filter((found) => found.file === file);
    // lcov knows a function by its name alone.
    const seen = new Map<string, number>();
    const names = functions.map(({ name }) => {
      const plain = name.replace(/[\s,]/g, '_');
      const count = (seen.get(plain) ?? 0) + 1;
      seen.set(plain, count);
      return count === 1 ? plain : `${plain}_${count}`;
    });
    coverage.lcov += [
      `SF:${file}`,
      ...functions.map(({ line }, at) => `FN:${line},${names[at]}`),
      ...functions.map(({ counter }, at) => `FNDA:${+ran(counter)},${names[at]}`),
      `FNF:${functions.length}`,
      `FNH:${functions.filter(({ counter }) => ran(counter)).length}`,
      ...[...lines].sort(([a], [b]) => a - b).map(([line, hasRun]) => `DA:${line},${+hasRun}`),
      `LF:${lines.size}`,
      `LH:${linesRun}`,
      'end_of_record\n',
    ].join('\n');
  }
  const neverRan = table.functions
    // It is asked while a match is generated, and never while one is compared.
    .filter(({ counter, name }) => !ran(counter) && name !== 'legalCommands')
    .sort((a, b) => b.size - a.size)
    .map(({ name, file, line, size }) => ({ name, file: shownPath(file), line, size }));
  const mask = Buffer.alloc(Math.ceil(bits.length / 8));
  for (const [at, hasRun] of bits.entries()) if (hasRun) mask[at >> 3] |= 1 << (at & 7);
  return { ...coverage, lineMask: mask.toString('base64'), neverRan };
}
