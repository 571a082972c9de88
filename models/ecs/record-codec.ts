import { compile } from './compile.js';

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
    private readonly savedWords: Int32Array,
    template: Int32Array,
  ) {
    this.outgoing = template.slice();
    this.incoming = template.slice();
    this.row = new Int32Array(savedWords.length);
  }

  save(record: Int32Array, target: Int32Array, at: number): void {
    this.gather ??= this.shuffle(
      this.outgoing,
      (word, index) => `row[${index}] = record[${word}];`,
    );
    this.outgoing.set(record);
    this.gather();
    target.set(this.row, at);
  }

  load(record: Int32Array, source: Int32Array, at: number): void {
    this.scatter ??= this.shuffle(
      this.incoming,
      (word, index) => `record[${word}] = row[${index}];`,
    );
    this.row.set(source.subarray(at, at + this.row.length));
    this.scatter();
    record.set(this.incoming);
  }

  private shuffle(record: Int32Array, move: (word: number, index: number) => string): () => void {
    return compile(`() => { ${Array.from(this.savedWords, move).join('\n')} }`, {
      record,
      row: this.row,
    });
  }
}
