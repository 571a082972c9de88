import { isUtf8 } from 'node:buffer';
import { InputError } from '../plumbing/input-error.js';
import { LineError } from '../plumbing/json-lines/line-error.js';
import { parseLine } from '../plumbing/json-lines/parse-line.js';
import { readChunks } from '../plumbing/json-lines/read-chunks.js';
import { LINE_BYTES_MAX, splitLines } from '../plumbing/json-lines/split-lines.js';
import { plainText } from '../plumbing/text.js';
import { jsonReader } from './json-reader.js';
import type { NamedKeys } from './key-names.js';
import type { LogLine, LogRecord, RecordReader } from './log-record.js';
import { tableReader } from './table-reader.js';
import { readText } from './text-line.js';

/** The first batch tells a log's syntax and layout. It must reach past a long preamble or dump. */
const FIRST_BATCH_CHARACTERS = 1024 * 1024;
/** Such a line counts as a whole later batch, so that 500 of them end the first. */
const MAY_HAVE_TICK = /^\d+[,;\t|]|(?:tick|frame|turn|step)\W{1,3}\d/i;
/** What outlives a garbage collection makes the heap grow, so later batches are small. */
const BATCH_CHARACTERS = 2 * 1024;
/** The search for a header tries each delimiter on each of these lines. */
const TABLE_SEARCH_LINES = 200;
const decoder = new TextDecoder();

export function mistakeAt(path: string, line: number, cause: LineError): InputError {
  const hint = cause.isCutShort ? '. A trace has one whole JSON object on each line' : '';
  const error = new InputError(plainText(`${path}:${line}: this line ${cause.message}${hint}.`));
  return Object.assign(error, { cause });
}

/**
 * Yields a file's records in batches.
 *
 * @param file Gets the last line's number, if that is left out for being cut short.
 */
export async function* readRecords(
  file: { path: string; cutLine: number | null },
  named: NamedKeys,
): AsyncGenerator<LogRecord[], void> {
  let reader: RecordReader | undefined;
  for await (const lines of readLines(file.path)) {
    reader ??= jsonReader(lines, named) ??
      tableReader(lines.slice(0, TABLE_SEARCH_LINES), named) ?? { read: (one) => [readText(one)] };
    const records: LogRecord[] = [];
    for (const line of lines) {
      try {
        for (const record of reader.read(line)) records.push(record);
        if ((reader.begun?.text.length ?? 0) > LINE_BYTES_MAX)
          throw new LineError(`is in a value, from line ${reader.begun?.line}, that is too long`);
      } catch (error) {
        if (!(error instanceof LineError)) throw error;
        if (!error.isCutShort || line.isEnded) {
          if (records.length > 0) yield records;
          throw mistakeAt(file.path, line.line, error);
        }
        file.cutLine = line.line;
      }
    }
    yield records;
  }
  if (!reader?.begun) return;
  const { text, line, isEnded } = reader.begun;
  // A missing brace or quote in the middle of a file must not pass for a crash at its end.
  try {
    if (text.startsWith('{')) parseLine(text);
    throw new LineError('', !isEnded && !text.includes('\n'));
  } catch (error) {
    if (!(error as LineError).isCutShort)
      throw mistakeAt(file.path, line, new LineError('opens a brace or a quote that never closes'));
    file.cutLine = line;
  }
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
      let whole = decoder.decode(written);
      // In Latin-1 each byte is a character of its own, so no difference is lost.
      if (whole.includes('\ufffd') && !isUtf8(written))
        whole = Buffer.from(written).toString('latin1');
      // A carriage return alone ends a line too.
      const parts = whole.includes('\r') ? whole.split(/\r+(?!$|\r)/) : [whole];
      for (const [at, part] of parts.entries()) {
        const text = part.trimEnd();
        const hasEnd = isEnded || at < parts.length - 1 || part.endsWith('\r');
        if (text !== '') batch.push({ line, text, isEnded: hasEnd });
        line++;
      }
      const isTelling = room > BATCH_CHARACTERS && MAY_HAVE_TICK.test(whole);
      room -= Math.max(whole.length, isTelling ? BATCH_CHARACTERS : 0);
      if (room <= 0) {
        yield batch;
        [batch, room] = [[], BATCH_CHARACTERS];
      }
    }
  } catch (error) {
    if (error instanceof LineError) throw mistakeAt(path, line, error);
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new InputError(plainText(`${path}: cannot be read: ${error.message}`));
  }
  yield batch;
}
