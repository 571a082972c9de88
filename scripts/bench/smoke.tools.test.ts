import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const ROWS = [
  'plain-game',
  'cores',
  'memory',
  'heavy',
  'rapier',
  'deep',
  'shrinking',
  'checkpoint',
];

test('the benchmark compiles, and its rows that can be made small give their ratios', async () => {
  const env = { ...process.env, BENCH_SMOKE: '1' };
  const run = (program, ...words) => promisify(execFile)(program, words, { env });
  // `npm ci` has built the package, and other tests are using it.
  await run('npx', 'tsc', '-p', 'tsconfig.bench.json');
  const { stdout } = await run('node', 'build/scripts/bench/main.js', ...ROWS);
  for (const row of ROWS) expect(stdout).toMatch(new RegExp(`^${row}\\n(met|MISSED) +\\S+×`, 'm'));
}, 400_000);
