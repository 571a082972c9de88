import { compile } from './compile.js';
import type { Layout } from './layout.js';

/**
 * Moves one kind's saved words between a record and a snapshot. Each way is two block copies
 * around a compiled shuffle, which has fixed arrays and indexes and so needs no bounds checks.
 */
export class RecordCodec {
  private readonly outgoing: Int32Array;
  /** Its unsaved words keep the template's values. */
  private readonly incoming: Int32Array;
  private readonly row: Int32Array;
  private gather: (() => void) | undefined;
  private scatter: (() => void) | undefined;

  constructor(
    private readonly layout: Layout,
    template: Int32Array,
  ) {
    this.outgoing = template.slice();
    this.incoming = template.slice();
    this.row = new Int32Array(layout.savedWords.length);
  }

  save(record: Int32Array, target: Int32Array, at: number): void {
    this.gather ??= this.shuffle(this.outgoing, (word, saved, mask) =>
      mask === -1 ? `${saved} = ${word};` : `${saved} = ${word} & ${mask} ? 1 : 0;`,
    );
    this.outgoing.set(record);
    this.gather();
    target.set(this.row, at);
  }

  /** The words of a whole record, until the next call. */
  load(source: Int32Array, at: number): Int32Array {
    this.scatter ??= this.shuffle(this.incoming, (word, saved, mask) =>
      mask === -1
        ? `${word} = ${saved};`
        : `${word} = ${saved} ? ${word} | ${mask} : ${word} & ${~mask};`,
    );
    this.row.set(source.subarray(at, at + this.row.length));
    this.scatter();
    return this.incoming;
  }

  private shuffle(
    record: Int32Array,
    move: (word: string, saved: string, mask: number) => string,
  ): () => void {
    const { savedWords, savedMasks } = this.layout;
    const moves = Array.from(savedWords, (word, index) =>
      move(`record[${word}]`, `row[${index}]`, savedMasks[index]),
    );
    return compile(`() => { ${moves.join('\n')} }`, {
      record,
      row: this.row,
    });
  }
}
