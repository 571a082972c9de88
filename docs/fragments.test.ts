import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { check } from '../cli/library.js';
import { withWorkbench } from '../cli/workbench.js';
import { auditSubject } from '../harness/audit/audit-subject.js';

const page = readFileSync(new URL('fragments.md', import.meta.url), 'utf8');
const root = mkdtempSync(join(tmpdir(), 'lockcheck-fragments-'));
afterAll(() => rmSync(root, { recursive: true }));

/** Writes each block of the page that opens with a file name into a new folder. */
function project(name, edit = (code) => code) {
  const folder = join(root, name);
  mkdirSync(folder);
  for (const [, file, code] of page.matchAll(/```ts\n\/\/ (\S+\.ts)\n(.*?)```/gs)) {
    writeFileSync(join(folder, file), edit(code));
  }
  return (file) => join(folder, file);
}

const inGuide = project('guide');
const quickly = { seed: 1, corpus: false, workers: 1, differences: ['frames'] };
const audit = (path, runs) =>
  withWorkbench(async (load) =>
    auditSubject(await load(path), { seed: 1, runs, timeoutMs: 60_000 }),
  );

test('the battle with shields holds all three properties', async () => {
  const report = await check(inGuide('shielded-battle.ts'), { ...quickly, runs: 6 });
  expect(report).toMatchObject({ verdict: 'pass', failures: [] });
});

test('snapshot, hashes and audit cover the shield with no further edit', async () => {
  const { problems, fields, commands } = await audit(inGuide('shielded-battle.ts'), 12);
  expect([problems, commands.raiseShield]).toEqual([[], true]);
  const saved = { survivesSnapshot: true, leavesDefault: true };
  expect(fields.filter(({ name }) => name.startsWith('FShield.'))).toMatchObject([
    { name: 'FShield.Strength', ...saved, movesHash: { full: true, specified: true } },
    { name: 'FShield.TicksLeft', ...saved, movesHash: { full: true, specified: null } },
    { name: 'FShield.Glow', ...saved, movesDigest: null, changes: null },
  ]);
});

test('without the declaration of a field that it writes, a run fails as the page says', async () => {
  const path = project('forgetful', (code) => code.replace('TicksLeft: int,', ''));
  const options = { ...quickly, runs: 30, property: 'hash-equality' };
  const { verdict, failures } = await check(path('shielded-battle.ts'), options);
  expect(verdict).toBe('fail');
  expect(failures[0].message).toContain(/```text\n(.*)/.exec(page)[1]);
});

test('a world of its own passes the properties and the audit', async () => {
  const path = inGuide('candles.ts');
  expect(await check(path, { ...quickly, runs: 10 })).toMatchObject({ verdict: 'pass' });
  const { verdict, totals } = await audit(path, 5);
  expect([verdict, totals.surviveSnapshot]).toEqual(['pass', { passed: 2, of: 2 }]);
});
