import { Kernels, OVERHANG_WORDS } from './kernels.js';
import type { Layout } from './layout.js';

const kernels = new Kernels();
let current: Workspace | undefined;

/** One codec's use of the kernels' memory. */
interface Workspace {
  readonly codec: RecordCodec;
  readonly record: Int32Array;
  readonly row: Int32Array;
}

/**
 * The table for `move` that fills the words from `to` on, each from its source. A move takes four
 * words, and the next one writes over those that were too many.
 */
function movesFor(sources: ArrayLike<number>, to: number): number[] {
  const moves: number[] = [];
  for (let at = 0, first = -4; at < sources.length; at++) {
    if (at - first < 4 && sources[at] === sources[at - 1] + 1) continue;
    first = at;
    moves.push(sources[at] * 4, (to + at) * 4);
  }
  return moves;
}

/** Where the record, the row, the template and the two tables of moves lie, and what is fixed there. */
function planFor({ words, savedWords, savedMasks }: Layout, template: Int32Array) {
  const rowAt = words + OVERHANG_WORDS;
  const templateAt = rowAt + savedWords.length + OVERHANG_WORDS;
  const sources = Array.from(template, (_, word) => templateAt + word);
  const bits: { index: number; word: number; mask: number }[] = [];
  savedWords.forEach((word, index) => {
    if (savedMasks[index] === -1) sources[word] = rowAt + index;
    else bits.push({ index, word, mask: savedMasks[index] });
  });
  const saving = movesFor(savedWords, rowAt);
  const fixed = Int32Array.from([...template, ...saving, ...movesFor(sources, 0)]);
  const savingAt = templateAt + words;
  const [loadingAt, end] = [savingAt + saving.length, templateAt + fixed.length];
  return { rowAt, templateAt, savingAt, loadingAt, end, fixed, bits };
}

/**
 * Moves one kind's saved words between a record, where they lie in hash order, and a snapshot's
 * row, where they lie in the order of their declaration.
 */
export class RecordCodec {
  private knownPlan: ReturnType<typeof planFor> | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly template: Int32Array,
  ) {}

  private get plan() {
    this.knownPlan ??= planFor(this.layout, this.template);
    return this.knownPlan;
  }

  save(words: Int32Array, target: Int32Array, at: number): void {
    const { record, row } = this.workspace();
    const { savingAt, loadingAt, bits } = this.plan;
    record.set(words);
    kernels.run.move(savingAt * 4, loadingAt * 4);
    for (const { index, mask } of bits) row[index] = row[index] & mask ? 1 : 0;
    target.set(row, at);
  }

  /** A whole record, with the template's values where nothing is saved. It lasts until the next call. */
  load(source: Int32Array, at: number): Int32Array {
    const { record, row } = this.workspace();
    const { loadingAt, end, bits } = this.plan;
    row.set(source.subarray(at, at + row.length));
    kernels.run.move(loadingAt * 4, end * 4);
    for (const { index, word, mask } of bits) {
      record[word] = row[index] ? record[word] | mask : record[word] & ~mask;
    }
    return record;
  }

  private workspace(): Workspace {
    if (current?.codec === this) return current;
    const { rowAt, templateAt, end, fixed } = this.plan;
    const words = kernels.reserve(end);
    words.set(fixed, templateAt);
    const row = words.subarray(rowAt, rowAt + this.layout.savedWords.length);
    current = { codec: this, record: words.subarray(0, this.layout.words), row };
    return current;
  }
}
