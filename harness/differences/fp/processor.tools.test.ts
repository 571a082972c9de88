import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliDecompressSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkVectors, MODE_COUNT } from './testing/check-vectors.js';

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'lockcheck-vectors-'));
const program = join(folder, 'processor-vectors');
const vectors = (...args) => execFileSync(program, args.map(String), { maxBuffer: 2 ** 26 });

beforeAll(() => {
  const source = beside('testing/processor-vectors.c');
  execFileSync('cc', ['-O1', '-mfma', '-ffp-contract=off', source, '-o', program, '-lm']);
});
afterAll(() => rmSync(folder, { recursive: true }));

test('the committed vectors are what this processor computes', () => {
  const committed = brotliDecompressSync(readFileSync(beside('fixtures/processor-vectors.br')));
  // As numbers, since the compiler's choice of operand order decides which NaN comes out.
  const numbers = (bytes) => new Float64Array(new Uint8Array(bytes).buffer);
  const expected = numbers(committed);
  const actual = numbers(Buffer.concat([vectors('edges'), vectors(0, 2000)]));
  expect(actual.length).toBe(expected.length);
  expect(actual.findIndex((value, index) => !Object.is(value, expected[index]))).toBe(-1);
});

test('the unit matches the processor on 200,000 further vectors in each mode', () => {
  const checked = new Array(MODE_COUNT).fill(0);
  for (let seed = 1; seed <= 10; seed++) {
    const bytes = vectors(seed, 20_000);
    for (let mode = 0; mode < MODE_COUNT; mode++) {
      const result = checkVectors(bytes, mode);
      expect(result.mismatches).toEqual([]);
      checked[mode] += result.checked;
    }
  }
  expect(new Set(checked)).toEqual(new Set([200_000]));
});
