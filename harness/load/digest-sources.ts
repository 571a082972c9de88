import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';

/** The file beside a bundle that lists the absolute paths of its sources. */
export const sourceListOf = (bundlePath: string) => `${bundlePath}.sources.json`;

/** Equal for bundles of the same code in any folder, with any line endings. Their own text is not. */
export function digestSources(bundlePath: string): string[] {
  const paths: string[] = JSON.parse(readFileSync(sourceListOf(bundlePath), 'utf8'));
  return paths
    .filter((path) => existsSync(path))
    .map((path) => readFileSync(path, 'latin1').replaceAll('\r\n', '\n'))
    .map((text) => createHash('sha256').update(text).digest('hex'))
    .sort();
}
