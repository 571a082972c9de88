import { isUtf8 } from 'node:buffer';
import { InputError } from '../plumbing/input-error.js';
import { LineError } from '../plumbing/json-lines/line-error.js';
import { parseLine } from '../plumbing/json-lines/parse-line.js';
import { readChunks } from '../plumbing/json-lines/read-chunks.js';
import { splitLines } from '../plumbing/json-lines/split-lines.js';
import { plainText } from '../plumbing/text.js';
import { documentReader, isJsonDocument, lineReader } from './json-reader.js';
import type { NamedKeys } from './key-names.js';
import type { LogLine, LogRecord, RecordReader } from './log-record.js';
import { findTable, tableReader } from './table-reader.js';

const FIRST_BATCH_CHARACTERS = 32 * 1024;
/** What outlives a garbage collection makes the heap grow, so later batches are small. */
const BATCH_CHARACTERS = 2 * 1024;
const TABLE_SEARCH_LINES = 200;
const decoder = new TextDecoder();

/** What reading a file's lines finds out about it. */
export interface FileSummary {
  path: string;
  /** Lines that hold nothing to compare, such as other messages. */
  otherLines: number;
  /** The last line's number, if it was left out for being cut short. */
  cutLine: number | null;
  /** False if the file stops in a line that may have been longer. */
  isEnded: boolean;
}

export function mistakeAt(path: string, line: number, message: string): InputError {
  return new InputError(plainText(`${path}:${line}: this line ${message}.`));
}

/** Yields a file's records in batches. The first batch of lines settles the file's syntax. */
export async function* readRecords(
  summary: FileSummary,
  named: NamedKeys,
): AsyncGenerator<LogRecord[], void> {
  let reader: RecordReader | undefined;
  for await (const lines of readLines(summary.path)) {
    reader ??= readerFor(lines, named);
    const records: LogRecord[] = [];
    for (const line of lines) {
      summary.isEnded = line.isEnded || /[}\]]$/.test(line.text);
      try {
        if (!reader.read(line, records)) summary.otherLines++;
      } catch (error) {
        if (!(error instanceof LineError)) throw error;
        if (error.isCutShort && !line.isEnded) summary.cutLine = line.line;
        else {
          yield records;
          const hint = error.isCutShort ? '. A trace has one whole JSON object on each line' : '';
          throw mistakeAt(summary.path, line.line, `${error.message}${hint}`);
        }
      }
    }
    yield records;
  }
  const rest = reader?.unfinished?.();
  if (rest && !isCutShort(rest)) {
    throw mistakeAt(summary.path, rest.line, 'opens a brace or a quote that is never closed');
  }
  if (rest) summary.cutLine = rest.line;
}

/** A missing brace or quote in the middle of a file must not pass for a crash at its end. */
function isCutShort({ text, isEnded }: LogLine): boolean {
  if (!text.startsWith('{')) return !isEnded && !text.includes('\n');
  try {
    parseLine(text);
    return false;
  } catch (error) {
    return error instanceof LineError && error.isCutShort;
  }
}

function readerFor(lines: readonly LogLine[], named: NamedKeys): RecordReader {
  if (isJsonDocument(lines)) return documentReader(named);
  const head = lines.slice(0, TABLE_SEARCH_LINES).filter(({ text }) => !/^\s*\{/.test(text));
  const table = findTable(head, named);
  return table ? tableReader(table) : lineReader(named);
}

/** Yields the lines that are not blank, in batches. */
async function* readLines(path: string): AsyncGenerator<LogLine[], void> {
  let line = 1;
  let batch: LogLine[] = [];
  let room = FIRST_BATCH_CHARACTERS;
  try {
    for await (const { bytes, isEnded } of splitLines(readChunks(path))) {
      // A crash can also leave zeros where the end of the file was never written.
      const written = isEnded ? bytes : bytes.subarray(0, bytes.findLastIndex(Boolean) + 1);
      const whole = decoder.decode(written);
      const isText = !whole.includes('\ufffd') || isUtf8(written);
      // A carriage return alone ends a line too.
      const parts = whole.includes('\r') ? whole.split(/\r+(?!$|\r)/) : [whole];
      for (const [at, part] of parts.entries()) {
        const text = part.trimEnd();
        const hasEnd = isEnded || at < parts.length - 1 || part.endsWith('\r');
        if (text !== '') batch.push({ line, text, isEnded: hasEnd, isUtf8: isText });
        line++;
      }
      room -= whole.length;
      if (room <= 0) {
        yield batch;
        [batch, room] = [[], BATCH_CHARACTERS];
      }
    }
  } catch (error) {
    if (error instanceof LineError) throw mistakeAt(path, line, error.message);
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new InputError(plainText(`${path}: cannot be read: ${error.message}`));
  }
  yield batch;
}
