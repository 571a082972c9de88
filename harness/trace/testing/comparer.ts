import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { type CompareOptions, compareTraces } from '../compare-traces.js';

/** Returns a function that compares two texts as files, which are removed after the tests. */
export function comparer() {
  const folder = mkdtempSync(join(tmpdir(), 'lockcheck-logs-'));
  const paths = [join(folder, 'a.log'), join(folder, 'b.log')];
  afterAll(() => rmSync(folder, { recursive: true }));
  return (first: string, second: string, options: Partial<CompareOptions> = {}) => {
    writeFileSync(paths[0], first);
    writeFileSync(paths[1], second);
    return compareTraces(paths, { exact: false, ...options });
  };
}
