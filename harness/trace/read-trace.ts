import { InputError } from '../plumbing/input-error.js';
import { decodeLine } from '../plumbing/json-lines/decode-line.js';
import { LineError } from '../plumbing/json-lines/line-error.js';
import { parseLine } from '../plumbing/json-lines/parse-line.js';
import { readChunks } from '../plumbing/json-lines/read-chunks.js';
import { splitLines } from '../plumbing/json-lines/split-lines.js';
import { plainText } from '../plumbing/text.js';
import { TRACE_FORMAT, traceLineSchema } from './trace-line.js';

export type Hash = number | bigint | string;

export interface TraceEntry {
  line: number;
  text: string;
  tick: number;
  hash: Hash;
  /** Undefined where none was recorded. */
  state: unknown;
}

/** What a trace held. It is complete once the trace has been read to its end. */
export interface TraceSummary {
  path: string;
  ticks: number;
  firstTick: number | null;
  lastTick: number | null;
  /** Lines that only said again what the line before did. */
  repeatedLines: number;
  /** The last line's number, if it was left out for being cut short. */
  cutLine: number | null;
}

/**
 * Yields the entries of `summary.path` in rising order of tick, and fills in the summary.
 *
 * @param agree Whether two entries for one tick say the same.
 */
export async function* readTrace(
  summary: TraceSummary,
  agree: (earlier: TraceEntry, later: TraceEntry) => boolean,
): AsyncGenerator<TraceEntry, void> {
  let line = 1;
  let isEnded = true;
  let held: TraceEntry | undefined;
  try {
    for await (const raw of splitLines(readChunks(summary.path))) {
      isEnded = raw.isEnded;
      // A crash can also leave zeros where the end of the file was never written.
      const length = isEnded ? raw.bytes.length : raw.bytes.findLastIndex(Boolean) + 1;
      const text = decodeLine({ bytes: raw.bytes.subarray(0, length), isEnded });
      const entry = text === '' ? undefined : parseEntry(text, line);
      if (entry && held && entry.tick <= held.tick) {
        if (entry.tick < held.tick || !agree(held, entry)) throw outOfOrder(held, entry);
        summary.repeatedLines++;
        if (held.state === undefined) held = entry;
      } else if (entry) {
        if (held) yield held;
        held = entry;
        summary.ticks++;
        summary.firstTick ??= entry.tick;
        summary.lastTick = entry.tick;
      }
      line++;
    }
  } catch (error) {
    if (error instanceof LineError && error.isCutShort && !isEnded) summary.cutLine = line;
    else throw asInputError(error, summary.path, line);
  }
  if (held) yield held;
}

function parseEntry(text: string, line: number): TraceEntry {
  const value = parseLine(text);
  const { format, hash } = Object(value) as Record<string, unknown>;
  if (typeof format === 'number' && format > TRACE_FORMAT) {
    throw new LineError(
      `has format ${format}, but this lockcheck reads format ${TRACE_FORMAT}: upgrade lockcheck`,
    );
  }
  // To JSON, and so to the schema, a long integer is a number like any other.
  const isLong = typeof hash === 'bigint';
  const { data, error } = traceLineSchema.safeParse(isLong ? { ...Object(value), hash: 0 } : value);
  if (!data) {
    const [{ path, message }] = error.issues;
    throw new LineError(
      path.length > 0 ? `is not valid: "${String(path[0])}" ${message}` : message,
    );
  }
  const state = data.state ?? undefined;
  return { line, text, tick: data.tick, hash: isLong ? hash : data.hash, state };
}

function outOfOrder(earlier: TraceEntry, later: TraceEntry): LineError {
  const cause =
    later.tick < earlier.tick
      ? `goes back from tick ${earlier.tick} to tick ${later.tick}`
      : `repeats tick ${later.tick} of line ${earlier.line} with another hash or state`;
  return new LineError(`${cause}. Record one match per file, and only ticks that are confirmed`);
}

function asInputError(error: unknown, path: string, line: number): unknown {
  if (error instanceof LineError) {
    const hint = error.isCutShort ? '. A trace has one whole JSON object on each line' : '';
    return new InputError(plainText(`${path}:${line}: this line ${error.message}${hint}.`));
  }
  if (!(error instanceof Error && 'syscall' in error)) return error;
  return new InputError(plainText(`${path}: cannot be read: ${error.message}`));
}
