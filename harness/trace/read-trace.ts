import { LineError } from '../plumbing/json-lines/line-error.js';
import { findLayout, type Layout } from './find-layout.js';
import type { NamedKeys } from './key-names.js';

import { mistakeAt, readRecords } from './read-records.js';
import { type Held, RecentTicks, type Tick } from './recent-ticks.js';
import { entryReader } from './trace-entry.js';

/** One log. Its counts are complete once it has been read to its end. */
export class Trace {
  layout!: Layout;
  ticks = 0;
  firstTick: number | null = null;
  lastTick: number | null = null;
  rewrittenTicks = 0;
  rollbackTicksMax = 0;
  /** Keys and columns that are not compared, such as a time stamp. */
  keysLeftOut: string[] = [];
  /** The preamble, other messages, and lines that say that they are predictions. */
  otherLines = 0;
  /** The last line's number, if it was left out for being cut short. */
  cutLine: number | null = null;

  constructor(readonly path: string) {}

  /**
   * Yields batches, by rising tick. The first is empty, and comes once the layout is known. Before
   * it throws for a mistake in a line, it yields what came before.
   */
  async *read(named: NamedKeys, held: Held): AsyncGenerator<Tick[], void> {
    const keysLeftOut = new Set<string>();
    let entryOf: ReturnType<typeof entryReader> | undefined;
    const recent = new RecentTicks(held, (first, entry) => {
      const { isSequence, rollsBack, hash } = this.layout;
      if (isSequence) return held.isAsked && !rollsBack;
      // In a log that never goes back, only a whole tick's record with a hash replaces the one above.
      const isRepeated = first.text === entry.text && (entry.syntax !== 'text' || !!entry.hash);
      return held.isAsked || rollsBack || isRepeated || entry.mark === hash;
    });
    let [line, tick] = [0, -Infinity];
    try {
      for await (const records of readRecords(this, named)) {
        if (!entryOf) {
          this.layout = findLayout(this.path, records, named);
          yield [];
          entryOf = entryReader(this.layout, records, named, keysLeftOut);
        }
        for (const record of records) {
          line = record.line;
          const entry = entryOf(record);
          // A file may stop in the middle of a tick's digits.
          const isCut = !record.isEnded && record.syntax !== 'json' && Number(entry?.tick) < tick;
          tick = entry?.tick ?? tick;
          if (isCut) this.cutLine = line;
          else if (entry) recent.add(entry);
          else this.otherLines++;
        }
        yield this.counted(recent.release());
      }
    } catch (error) {
      if (entryOf) yield recent.end();
      throw error instanceof LineError ? mistakeAt(this.path, line, error) : error;
    }
    this.keysLeftOut = [...keysLeftOut];
    yield this.counted(recent.end());
    [this.rewrittenTicks, this.rollbackTicksMax] = [recent.rewrittenTicks, recent.rollbackTicksMax];
  }

  private counted(ticks: Tick[]): Tick[] {
    if (this.ticks === 0 && ticks[0]) [this.firstTick, ticks[0].isFirst] = [ticks[0].tick, true];
    this.ticks += ticks.length;
    this.lastTick = ticks.at(-1)?.tick ?? this.lastTick;
    return ticks;
  }
}
