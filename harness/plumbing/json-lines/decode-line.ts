import { LineError } from './line-error.js';
import type { Line } from './split-lines.js';

const strict = new TextDecoder('utf-8', { fatal: true });

/** A line's text, with no byte-order mark and no carriage return or other space at its end. */
export function decodeLine({ bytes, isEnded }: Line): string {
  try {
    // A line with no end may stop inside a character, which a streaming decoder holds back.
    const decoder = isEnded ? strict : new TextDecoder('utf-8', { fatal: true });
    return decoder.decode(bytes, { stream: !isEnded }).trimEnd();
  } catch {
    throw new LineError('is not UTF-8 text');
  }
}
