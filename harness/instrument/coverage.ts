import { existsSync } from 'node:fs';
import { shownPath } from '../plumbing/files.js';
import { AT_IMPORT, type BranchTable, notesOf, type Site } from './notes.js';

/** How much of the game has run. */
export interface Coverage {
  /** Lines that hold code. */
  lines: number;
  linesRun: number;
  /** A bit for each line, in base 64: whether it ran. Shards are joined by it. */
  lineMask: string;
  /** The functions that never ran, largest first. `size` is in lines. */
  neverRan: { name: string; file: string; line: number; size: number }[];
  /** The calls of built-ins that differ between machines, which no compared scenario made. */
  unreachedSites: Omit<Site, 'counter'>[];
  lcov: string;
}

type Ran = (counter: number) => boolean;

/**
 * Bundle → counters for the code that runs only outside of comparisons. They are those of its
 * instance in this process, which runs arbitraries and properties, and of plays that ask what is legal.
 */
export const ranElsewhere = new Map<string, Int32Array>();

/** Each line with whether it ran, in order. */
const linesOf = (file: string, { lines }: BranchTable, ran: Ran) =>
  Object.entries(lines[file]).map(([line, counters]) => ({ line, hasRun: counters.some(ran) }));

function lcovOf(file: string, table: BranchTable, ran: Ran): string {
  const lines = linesOf(file, table, ran);
  const functions = table.functions.filter((found) => found.file === file);
  // lcov knows a function by its name alone.
  const seen = new Map<string, number>();
  const names = functions.map(({ name }) => {
    const plain = name.replace(/[\s,]/g, '_');
    const count = (seen.get(plain) ?? 0) + 1;
    seen.set(plain, count);
    return count === 1 ? plain : `${plain}_${count}`;
  });
  return [
    `SF:${file}`,
    ...functions.map(({ line }, at) => `FN:${line},${names[at]}`),
    ...functions.map(({ counter }, at) => `FNDA:${+ran(counter)},${names[at]}`),
    `FNF:${functions.length}`,
    `FNH:${functions.filter(({ counter }) => ran(counter)).length}`,
    ...lines.map(({ line, hasRun }) => `DA:${line},${+hasRun}`),
    `LF:${lines.length}`,
    `LH:${lines.filter(({ hasRun }) => hasRun).length}`,
    'end_of_record\n',
  ].join('\n');
}

/** @param compared The indexes of the branch counters that rose in compared scenarios. */
export function coverageOf(bundlePath: string, compared: ReadonlySet<number>): Coverage {
  const { table } = notesOf(bundlePath);
  const ran: Ran = (counter) => counter === AT_IMPORT || compared.has(counter);
  const files = Object.keys(table.lines).sort();
  const bits = files.flatMap((file) => linesOf(file, table, ran)).map(({ hasRun }) => hasRun);
  const mask = Buffer.alloc(Math.ceil(bits.length / 8));
  for (const [at, hasRun] of bits.entries()) if (hasRun) mask[at >> 3] |= 1 << (at & 7);
  return {
    lines: bits.length,
    linesRun: bits.filter(Boolean).length,
    lineMask: mask.toString('base64'),
    neverRan: table.functions
      .filter(({ counter }) => !ran(counter) && !ranElsewhere.get(bundlePath)?.[counter])
      .sort((a, b) => b.size - a.size)
      .map(({ name, file, line, size }) => ({ name, file: shownPath(file), line, size })),
    unreachedSites: table.sites
      .filter(({ counter }) => !compared.has(counter))
      .map(({ counter, ...site }) => ({ ...site, file: shownPath(site.file) })),
    lcov: files
      // A package's source map may name files that it does not ship.
      .filter(existsSync)
      .map((file) => lcovOf(file, table, ran))
      .join(''),
  };
}
