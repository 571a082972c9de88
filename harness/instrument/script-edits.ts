import type { Node } from 'acorn';

/** A place in a file that somebody wrote. Lines count from 1, and columns from 0. */
export interface Origin {
  file: string;
  line: number;
  column: number;
  /** What the file calls the identifier here, if the bundle has renamed it. */
  name?: string;
}

export type Locate = (offset: number) => Origin | undefined;

/** Line → pairs of a column in the edited text and the length of what was inserted there. */
export type Insertions = Record<number, number[]>;

/** The index of the last of the sorted numbers that is at most `value`, or −1. */
export function lastAtMost(sorted: readonly number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** A script and what is to be inserted into it. No insertion adds a line. */
export class ScriptEdits {
  readonly lineStarts = [0];
  private readonly pending: { offset: number; text: string }[] = [];

  constructor(readonly text: string) {
    for (const found of text.matchAll(/\r\n?|[\n\u2028\u2029]/g)) {
      this.lineStarts.push(found.index + found[0].length);
    }
  }

  positionOf(offset: number): { line: number; column: number } {
    const index = lastAtMost(this.lineStarts, offset);
    return { line: index + 1, column: offset - this.lineStarts[index] };
  }

  textOf(node: Node): string {
    return this.text.slice(node.start, node.end);
  }

  /** Texts at one offset keep the order in which they were inserted. */
  insert(offset: number, text: string): void {
    this.pending.push({ offset, text });
  }

  prepend(text: string): void {
    this.pending.unshift({ offset: 0, text });
  }

  get isEdited(): boolean {
    return this.pending.length > 0;
  }

  apply(): { text: string; insertions: Insertions } {
    const insertions: Insertions = {};
    const parts: string[] = [];
    let copied = 0;
    let shift = 0;
    for (const { offset, text } of this.pending.sort((a, b) => a.offset - b.offset)) {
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
export function columnBefore(insertions: Insertions, line: number, column: number): number {
  const pairs = insertions[line] ?? [];
  let shift = 0;
  for (let at = 0; at < pairs.length && pairs[at] < column; at += 2) {
    shift += Math.min(pairs[at + 1], column - pairs[at]);
  }
  return column - shift;
}
