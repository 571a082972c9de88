import { isUtf8 } from 'node:buffer';
import { LineError } from './line-error.js';

const LINE_MEBIBYTES_MAX = 64;
export const LINE_BYTES_MAX = LINE_MEBIBYTES_MAX * 1024 * 1024;
const LINE_FEED = 0x0a;
const decoder = new TextDecoder();

interface Line {
  /** Valid until the next line is asked for. */
  bytes: Uint8Array;
  /** False for a last line that no line feed ends. */
  isEnded: boolean;
}

/** Splits a stream into lines. Unlike `readline` it bounds them, and leaves bad UTF-8 visible. */
export async function* splitLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<Line, void> {
  let parts: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(LINE_FEED, start);
      const part = chunk.subarray(start, end < 0 ? chunk.length : end);
      length += part.length;
      if (length > LINE_BYTES_MAX) {
        throw new LineError(`is longer than the limit of ${LINE_MEBIBYTES_MAX} MiB`);
      }
      if (end < 0) {
        parts.push(Buffer.from(part));
        break;
      }
      yield { bytes: parts.length > 0 ? Buffer.concat([...parts, part]) : part, isEnded: true };
      parts = [];
      length = 0;
      start = end + 1;
    }
  }
  if (length > 0) yield { bytes: Buffer.concat(parts), isEnded: false };
}

/** A line's text, with no byte-order mark and no carriage return or other space at its end. */
export function decodeLine(bytes: Uint8Array): string {
  if (!isUtf8(bytes)) throw new LineError('is not UTF-8 text');
  return decoder.decode(bytes).trimEnd();
}
