import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, normalize } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { expandGlobs } from './expand-globs.js';

test('a pattern gives its files in order, and any other name stays', () => {
  const parent = mkdtempSync(join(tmpdir(), 'globs-'));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  const inFolder = (name) => join(parent, 'Games (x86) [old]', name);
  mkdirSync(inFolder(''));
  for (const name of ['shard-2.json', 'shard-1.json', 'other.json'])
    writeFileSync(inFolder(name), '');
  const expanded = expandGlobs(['battle', inFolder('shard-*.json'), inFolder('none-*')]);
  expect(expanded.map(normalize)).toEqual([
    'battle',
    ...['shard-1.json', 'shard-2.json', 'none-*'].map(inFolder),
  ]);
});
