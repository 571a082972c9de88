import { open } from 'node:fs/promises';
import { TextDecoder } from 'node:util';
import { markedEncodingOf } from '../files.js';
import { LineError } from './line-error.js';

const CHUNK_BYTES = 64 * 1024;

/** A text file as chunks of UTF-8, each valid until the next is asked for. */
export async function* readChunks(path: string): AsyncGenerator<Buffer, void> {
  const file = await open(path);
  // One buffer for the whole file: a read stream's chunks pile up between collections.
  const buffer = Buffer.alloc(CHUNK_BYTES);
  const read = async () => buffer.subarray(0, (await file.read(buffer)).bytesRead);
  try {
    let chunk = await read();
    const encoding = markedEncodingOf(chunk);
    const decoder = encoding && new TextDecoder(encoding, { fatal: true });
    for (; chunk.length > 0; chunk = await read()) yield decoder ? recode(decoder, chunk) : chunk;
  } finally {
    await file.close();
  }
}

function recode(decoder: TextDecoder, chunk: Buffer): Buffer {
  try {
    return Buffer.from(decoder.decode(chunk, { stream: true }));
  } catch {
    throw new LineError('or one soon after it is not UTF-16, which the file starts as');
  }
}
