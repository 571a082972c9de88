import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { textIfAny } from '../plumbing/files.js';

/** The file beside a bundle that lists the absolute paths of its sources. */
export const sourceListOf = (bundlePath: string) => `${bundlePath}.sources.json`;

export const sourcesOf = (bundlePath: string): string[] =>
  JSON.parse(readFileSync(sourceListOf(bundlePath), 'utf8'));

/** Each byte is a character, and a checkout's line endings make no difference. */
export const contentOf = (path: string) => textIfAny(path, 'latin1').replaceAll('\r\n', '\n');

const digestOf = (text: string) => createHash('sha256').update(text).digest('hex');
const codes: Record<string, string> = {};

/**
 * Equal for bundles of the same code in any folder, with any line endings. Their own text is not.
 * Recordings store it.
 */
export function codeOf(bundlePath: string): string {
  const digests = () => sourcesOf(bundlePath).map((path) => digestOf(contentOf(path)));
  codes[bundlePath] ??= digestOf(digests().sort().join()).slice(0, 16);
  return codes[bundlePath];
}
