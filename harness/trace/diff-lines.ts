import { diffState } from '../state/diff-state.js';
import { MISSING } from '../state/show-value.js';
import { DIFFERENCES_SHOWN_MAX, type Difference, type DiffOptions } from './diff-entries.js';
import { rankOf } from './key-names.js';
import { sameHash } from './same-hash.js';
import type { TraceEntry } from './trace-entry.js';
import { readPair } from './written-values.js';

/** A word, a number, or a run of other marks. */
const TOKEN =
  /[-+]?[\p{L}\p{N}_]+(?:\.\d+(?:e[-+]?\d+)?|-\p{L}+)*|[^\s\p{L}\p{N}_]+?(?=[-+]?\d|[\s\p{L}_]|$)/giu;
const DECIMAL = /^[-+]?(?:(?:0|[1-9]\d*)(?:\.\d+(?:e[-+]?\d+)?)?|nan|inf)$/i;
/** Such as `[Unit 7]`, `== Units ==` or `Units:`, which head lines that are indented no further. */
const HEADING = /^(?:\[[^\]]*\]|([-=#*])\1.*\p{L}.*|[^:]*:)$/u;
/** Such as `name: base` or `unit 7`, which the lines after it describe. */
const NAME = /^\W*(\w+)\W+\w+(?: \(.*\))?\W*$/;
/** A line is shown from a little before its difference, and about as far as a wide terminal goes. */
const [SHOWN_BEFORE, SHOWN_MAX] = [120, 200];

/** Where the first text departs from the second, and the last word before that; undefined if nowhere. */
function departure(texts: string[], options: DiffOptions): { at: number; key: string } | undefined {
  if (texts[0] === texts[1]) return undefined;
  // In a drawn map, every space counts.
  if (!/[\p{L}\p{N}]/u.test(texts[0])) return { at: 0, key: '' };
  const [lefts, rights] = texts.map((text) => [...text.matchAll(TOKEN)]);
  let key = '';
  for (const [at, { 0: left, index }] of lefts.entries()) {
    const right = rights[at]?.[0] ?? '';
    const isSame =
      left === right ||
      (rankOf(key, 'hash', options) >= 0 && sameHash(left, right)) ||
      (DECIMAL.test(left) &&
        DECIMAL.test(right) &&
        diffState(...readPair(left, right), { exact: options.exact }).length === 0);
    if (!isSame) return { at: index, key: /^(\p{L}+)\d+$/u.exec(left)?.[1] ?? key };
    if (/^\p{L}/u.test(left)) key = left;
  }
  return rights.length > lefts.length ? { at: texts[0].length, key: '' } : undefined;
}

/** For each line, the index of its heading, or -1. Indentation and brackets give the nesting. */
function headingsOf(lines: readonly TraceEntry[]): number[] {
  const open: { at: number; indent: number; isBracket: boolean }[] = [];
  return lines.map(({ text, indent: written }, at) => {
    const isName = rankOf(NAME.exec(text)?.[1] ?? '', 'id', {}) >= 0;
    const indent = written - (isName ? 0.25 : HEADING.test(text) ? 0.5 : 0);
    const closed = /^[}\]]/.test(text) ? open.findLastIndex(({ isBracket }) => isBracket) : -1;
    if (closed >= 0) open.length = closed;
    while (closed < 0 && open.at(-1)?.isBracket === false && open[open.length - 1].indent >= indent)
      open.pop();
    const heading = open.at(-1)?.at ?? -1;
    // A brace on a line of its own belongs to the line above it.
    if (/[{[]$/.test(text))
      open.push({ at: text.length === 1 ? at - 1 : at, indent, isBracket: true });
    else if (closed < 0) open.push({ at, indent, isBracket: false });
    return heading;
  });
}

/** The first lines that differ between two sequences, each under its headings. */
export function diffLines(sides: (readonly TraceEntry[])[], options: DiffOptions): Difference[] {
  const found: Difference[] = [];
  const at = [0, 0];
  const isSame = (left?: TraceEntry, right?: TraceEntry) =>
    left !== undefined && right !== undefined && !departure([left.text, right.text], options);
  /** Whether a line is indented more, less or as far as the one above, which tabs do not change. */
  const stepOf = (side: number) =>
    Math.sign(sides[side][at[side]].indent - sides[side][at[side] - 1]?.indent) || 0;
  let headings: number[][] | undefined;

  while (
    found.length < DIFFERENCES_SHOWN_MAX &&
    (at[0] < sides[0].length || at[1] < sides[1].length)
  ) {
    const pair: (TraceEntry | undefined)[] = sides.map((lines, side) => lines[at[side]]);
    const steps = [1, 1];
    if (!isSame(pair[0], pair[1]) || (found.length === 0 && stepOf(0) !== stepOf(1))) {
      // If the longer side comes to the other's line later on, the lines up to there are its alone.
      const surplus = sides[0].length - at[0] - (sides[1].length - at[1]);
      const side = surplus < 0 ? 1 : 0;
      const ahead = sides[side].slice(at[side] + 1, at[side] + 1 + Math.abs(surplus));
      const extra = pair[1 - side]
        ? ahead.findIndex((line) => isSame(line, pair[1 - side])) + 1
        : surplus;
      if (extra !== 0)
        [pair[1 - side], steps[side], steps[1 - side]] = [undefined, Math.abs(extra), 0];

      const place = pair[0] && pair[1] && departure([pair[0].text, pair[1].text], options);
      headings ??= sides.map(headingsOf);
      const path = place?.key ? [place.key] : [];
      for (let up = headings[side][at[side]]; up >= 0; up = headings[side][up])
        path.unshift(sides[side][up].text.replace(/[\s:{[]+$/, '').slice(0, SHOWN_BEFORE));
      const from = Math.max(0, (place?.at ?? 0) - SHOWN_BEFORE);
      const [first, second] = pair.map((line) => {
        if (!line) return MISSING;
        const cut = line.text.length > from + SHOWN_MAX ? '…' : '';
        const indent = pair[0]?.text === pair[1]?.text ? ` (indented by ${line.indent})` : '';
        return {
          text: `${from > 0 ? '…' : ''}${line.text.slice(from, from + SHOWN_MAX)}${cut}${indent}`,
        };
      });
      const lines = sides.map((all, one) => (all[at[one]] ?? all.at(-1))?.line);
      found.push({ path: path.filter(Boolean).join(' > '), values: [first, second], lines });
    }
    at[0] += steps[0];
    at[1] += steps[1];
  }
  return found;
}
