import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { afterAll, expect, test, vi } from 'vitest';
import { addDiffCommand } from './diff.js';

const HOST = 'harness/trace/fixtures/format-1-host.jsonl';
const GUEST = 'harness/trace/fixtures/format-1-guest.jsonl';
const folder = mkdtempSync(join(tmpdir(), 'lockcheck-diff-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function diff(...args) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  const program = new Command();
  addDiffCommand(program);
  await program.parseAsync(['diff', ...args], { from: 'user' });
  const result = { status: process.exitCode, output: log.mock.calls.join('\n') };
  log.mockRestore();
  process.exitCode = undefined;
  return result;
}

test('format 1 traces give the report that the manual shows', async () => {
  const json = join(folder, 'report.json');
  const { status, output } = await diff(HOST, GUEST, '--json', json);
  expect(status).toBe(1);
  const shown = output.replaceAll('harness/trace/fixtures/format-1-', '');
  expect(readFileSync('docs/traces.md', 'utf8')).toContain(shown);
  expect(JSON.parse(readFileSync(json, 'utf8'))).toMatchObject({
    format: 1,
    verdict: 'fail',
    tick: 3,
    path: 'units.0.position.0',
    overlap: { firstTick: 1, lastTick: 4 },
  });
});

test('equal traces exit 0, and traces with nothing in common 3', async () => {
  expect((await diff(HOST, HOST, '--exact')).status).toBe(0);
  expect((await diff(HOST, '/dev/null')).status).toBe(3);
});
