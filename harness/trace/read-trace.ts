import { LineError } from '../plumbing/json-lines/line-error.js';
import { findLayout, type Layout, type LogOptions } from './find-layout.js';
import type { LogRecord } from './log-record.js';
import { type FileSummary, mistakeAt, readRecords } from './read-records.js';
import { type Held, RecentTicks, type RewriteCounts } from './recent-ticks.js';
import { entryReader, type TraceEntry } from './trace-entry.js';

const SAMPLE_RECORDS = 1000;
const SAMPLE_CHARACTERS = 256 * 1024;

/** What a trace held. It is complete once the trace has been read to its end. */
export interface TraceSummary extends FileSummary, RewriteCounts {
  ticks: number;
  firstTick: number | null;
  lastTick: number | null;
  /** Null for an empty file. */
  layout: Layout | null;
  /** Keys and columns that are not compared, such as a time stamp. */
  keysLeftOut: string[];
}

export function unreadTrace(path: string): TraceSummary {
  const lines = { repeatedLines: 0, cutLine: null, otherLines: 0, isEnded: true };
  const rollbacks = { rewrittenTicks: 0, rollbackTicksMax: 0 };
  const ticks = { ticks: 0, firstTick: null, lastTick: null };
  return { path, ...ticks, ...lines, ...rollbacks, layout: null, keysLeftOut: [] };
}

/**
 * Yields the entries of `summary.path` in batches, by rising tick, and fills in the summary. Before it
 * throws for a mistake in a line, it yields what came before.
 */
export async function* readTrace(
  summary: TraceSummary,
  options: LogOptions,
  held: Held,
): AsyncGenerator<TraceEntry[], void> {
  const recent = new RecentTicks(summary, held, options.rollback !== undefined);
  let entryOf: ReturnType<typeof entryReader> | undefined;

  function take(records: readonly LogRecord[]): void {
    if (!entryOf) {
      if (records.length + summary.otherLines === 0) return;
      const sample = records.slice(0, 2 * SAMPLE_RECORDS);
      summary.layout = findLayout(summary.path, sample, options);
      entryOf = entryReader(summary.layout, sample, options, summary.keysLeftOut);
    }
    for (const record of records) {
      try {
        const entry = entryOf(record);
        if (entry) recent.add(entry);
        else summary.otherLines++;
      } catch (error) {
        if (!(error instanceof LineError)) throw error;
        throw Object.assign(mistakeAt(summary.path, record.line, error.message), { cause: error });
      }
    }
  }

  function counted(entries: TraceEntry[]): TraceEntry[] {
    summary.ticks += entries.length;
    summary.firstTick ??= entries[0]?.tick ?? null;
    summary.lastTick = entries.at(-1)?.tick ?? summary.lastTick;
    return entries;
  }

  try {
    for await (const records of withSampleFirst(readRecords(summary, options))) {
      take(records);
      yield counted(recent.release());
    }
  } catch (error) {
    // After a line that goes back too far, what is held may be mere predictions.
    if (!(error as Error).cause) yield recent.end(true);
    throw error;
  }
  yield counted(recent.end(summary.cutLine !== null || !summary.isEnded));
}

/** Joins the first batches, until there are enough records to tell a layout from. */
async function* withSampleFirst(
  batches: AsyncIterable<LogRecord[]>,
): AsyncGenerator<LogRecord[], void> {
  let sample: LogRecord[] | undefined = [];
  let characters = 0;
  try {
    for await (const batch of batches) {
      const records: LogRecord[] = sample ? sample.concat(batch) : batch;
      if (sample) for (const { text } of batch) characters += text.length;
      const isEnough: boolean =
        !sample || records.length >= SAMPLE_RECORDS || characters >= SAMPLE_CHARACTERS;
      sample = isEnough ? undefined : records;
      if (isEnough) yield records;
    }
  } catch (error) {
    if (sample?.length) yield sample;
    throw error;
  }
  if (sample) yield sample;
}
