import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { check } from '../../../cli/library.js';

const BOATS = new URL('boats.ts', import.meta.url);
const folder = mkdtempSync(join(tmpdir(), 'lockcheck-boats-'));
afterAll(() => rmSync(folder, { recursive: true }));

const replay = (...args) =>
  spawnSync(process.execPath, ['--import', 'tsx', 'cli/main.ts', 'replay', ...args], {
    encoding: 'utf8',
  });

test('the real flush-to-zero flag changes bits, and breaks no property', async () => {
  const options = { seed: 1, workers: 1, corpus: false };
  expect(await check(BOATS, options)).toMatchObject({ verdict: 'pass', failures: [] });

  const exact = { ...options, exact: true, property: 'hash-equality', differences: ['ftz'] };
  const { failures } = await check(BOATS, exact);
  expect(failures).toMatchObject([{ kind: 'desync', system: 'settle', differences: ['ftz'] }]);
});

test('the FMA build desyncs, and the case is shrunk and replayed', async () => {
  const { failures } = await check(BOATS, {
    seed: 1,
    workers: 1,
    corpus: folder,
    property: 'hash-equality',
    differences: ['fma', 'ftz', 'daz'],
  });
  expect(failures).toMatchObject([{ kind: 'desync', system: 'move', differences: ['fma'] }]);
  const [{ path, case: file }] = failures;
  expect(path).toMatch(/^boats\.boat#\d+\.position\.0$/);
  const saved = JSON.parse(readFileSync(file, 'utf8'));
  expect(saved.commands.map(({ type }) => type)).toEqual(['launch', 'row']);
  expect(replay(file)).toMatchObject({ status: 1, stdout: expect.stringContaining(path) });
});

test('the stored case still fails', () => {
  expect(replay('corpus/boats').status).toBe(1);
  expect(replay('corpus/boats', '--expected').status).toBe(0);
});
