/** Line → pairs of a column in the edited text and the length of what was inserted there. */
export type Insertions = Record<number, number[]>;

interface Stretch {
  start: number;
  end: number;
}

/** Far more than any bundle gets, and few enough to leave a rank exact. */
const EDITS_MAX = 2 ** 24;

/** Text that is safe on one line of any script. */
export function quote(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A script and what is to be inserted into it. No insertion adds a line. */
export class ScriptEdits {
  readonly lineStarts = [0];
  /** At one offset the ranks put the ends of wraps first and their starts last, each well nested. */
  private readonly pending: { offset: number; rank: number; text: string }[] = [];

  constructor(readonly text: string) {
    for (const found of text.matchAll(/\r\n?|[\n\u2028\u2029]/g)) {
      this.lineStarts.push(found.index + found[0].length);
    }
  }

  /** Lines count from 1, and columns from 0. */
  positionOf(offset: number): { line: number; column: number } {
    let [low, high] = [0, this.lineStarts.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.lineStarts[middle] <= offset) low = middle + 1;
      else high = middle;
    }
    return { line: low, column: offset - this.lineStarts[low - 1] };
  }

  textOf({ start, end }: Stretch): string {
    return this.text.slice(start, end);
  }

  /** Texts at one offset keep the order in which they were inserted. */
  insert(offset: number, text: string): void {
    this.pending.push({ offset, rank: 0, text });
  }

  /** Of two wraps of the very same stretch, the earlier is the outer. */
  wrap({ start, end }: Stretch, before: string, after = ''): void {
    // A shorter stretch lies deeper. The fraction, which grows with each edit, settles a tie.
    const depth = this.text.length + 1 - (end - start) + this.pending.length / EDITS_MAX;
    if (before) this.pending.push({ offset: start, rank: depth, text: before });
    if (after) this.pending.push({ offset: end, rank: -depth, text: after });
  }

  /** @param prelude Goes before all else. */
  apply(prelude = ''): { text: string; insertions: Insertions } {
    const insertions: Insertions = {};
    const parts: string[] = [];
    let copied = 0;
    let shift = 0;
    this.pending.sort((a, b) => a.offset - b.offset || a.rank - b.rank);
    for (const { offset, text } of [{ offset: 0, text: prelude }, ...this.pending]) {
      const { line, column } = this.positionOf(offset);
      if (!insertions[line]) [insertions[line], shift] = [[], 0];
      insertions[line].push(column + shift, text.length);
      shift += text.length;
      parts.push(this.text.slice(copied, offset), text);
      copied = offset;
    }
    return { text: parts.join('') + this.text.slice(copied), insertions };
  }
}

/** The column that a place in the edited text had before. Columns count from 0. */
export function columnBefore(column: number, pairs: number[] = []): number {
  let shift = 0;
  for (let at = 0; at < pairs.length && pairs[at] < column; at += 2) {
    shift += Math.min(pairs[at + 1], column - pairs[at]);
  }
  return column - shift;
}
