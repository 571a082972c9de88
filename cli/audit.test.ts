import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { afterAll, expect, test, vi } from 'vitest';
import { auditSubject } from '../harness/audit/audit-subject.js';
import { addAuditCommand } from './audit.js';
import { addRegistryCommand } from './registry.js';
import { openWorkbench } from './workbench.js';

const LAMPS = 'cli/fixtures/lamps.ts';
const folder = mkdtempSync(join(tmpdir(), 'lockcheck-audit-'));
const OPTIONS = { seed: 1, runs: 2, timeoutMs: 60_000 };
const workbench = await openWorkbench();
const lamps = await workbench.load(LAMPS);
afterAll(() => {
  workbench.close();
  rmSync(folder, { recursive: true });
});

async function lockcheck(...args) {
  const json = join(folder, 'output.json');
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  const program = new Command();
  addAuditCommand(program);
  addRegistryCommand(program);
  try {
    await program.parseAsync([...args, '--json', json], { from: 'user' });
    const report = JSON.parse(readFileSync(json, 'utf8'));
    return { status: process.exitCode, output: log.mock.calls.join('\n'), report };
  } finally {
    log.mockRestore();
    process.exitCode = undefined;
  }
}

const auditLamps = (...args) =>
  lockcheck('audit', LAMPS, '--runs', '6', '--timeout', '60s', ...args);

test('a sound subject passes, and its idle fields and outputs are listed', async () => {
  const { status, output, report } = await auditLamps('--lists');
  expect([status, report.problems, report.commands]).toEqual([
    0,
    [],
    { light: true, refill: true },
  ]);
  expect(report.totals).toEqual({
    surviveSnapshot: { passed: 5, of: 5 },
    moveDigest: { passed: 4, of: 4 },
    moveHash: { default: { passed: 1, of: 1 } },
    leaveDefault: { passed: 3, of: 5 },
    changeAnother: { passed: 1, of: 4 },
  });
  expect(report.fields.find(({ name }) => name === 'FLamp.Rate').changes).toBe('FLamp.Oil');
  expect(output).toContain('Never left their default:\n  FLamp: Spare, Flicker\n');
  expect(output).toContain('  FLamp: Oil, HoursLit, Spare\n');
});

test('fields that change play and are not hashed are listed, the slowest to be noticed first', async () => {
  const { output, report } = await auditLamps('--defect', 'overheats');
  expect(report.blindSpots.default).toMatchObject([
    { name: 'FLamp.HoursLit', paths: ['lamps.*.FLamp.HoursLit'], ticksUntilNoticed: null },
    { name: 'FLamp.Rate', hashedElsewhere: false, ticksUntilNoticed: 1 },
  ]);
  expect(output).toMatch(
    /over 40 ticks {2}FLamp.HoursLit, which changed 1 .*\n {2}1 tick +FLamp.Rate/,
  );
});

test.each([
  ['unregistered', 'FLamp.Soot is written, but not registered. Add `Soot: float,`'],
  ['refused', 'With lamps.*.FLamp.Spare changed, the simulation threw: '],
  ['frozen-hash', 'lamps.*.FLamp.Oil does not move the hash (default).'],
  ['partial-state', 'lamps.*.FLamp.Rate is missing from state() or stateBytes()'],
  ['leak', 'FLamp.Flicker is presentation, but FLamp.Oil depends on it.'],
  ['hashed-flicker', 'lamps.*.FLamp.Flicker is presentation, but moves the hash (default).'],
  ['crash', 'With nothing changed, the simulation threw: '],
])('the defect %s fails the audit', async (defect, problem) => {
  const { verdict, problems } = await auditSubject(lamps, { ...OPTIONS, defect });
  expect(problems.join('\n')).toContain(problem);
  expect(verdict).toBe('fail');
});

test('a failed audit prints its problems, and exits with status 1', async () => {
  const { status, output } = await auditLamps('--defect', 'unsaved');
  expect(output).toContain('Problems:\n  lamps.*.FLamp.Rate does not survive a snapshot.');
  expect(status).toBe(1);
});

test('a command that does nothing, or fields never reached, leave it inconclusive', async () => {
  const deaf = await auditSubject(lamps, { ...OPTIONS, runs: 6, defect: 'deaf' });
  expect(deaf).toMatchObject({ verdict: 'inconclusive', commands: { light: true, refill: false } });
  const unplayed = await auditLamps('--runs', '0');
  expect([unplayed.status, unplayed.report.totals.surviveSnapshot.passed]).toEqual([3, 0]);
});

test('a throw after a change is a note, which names the field', async () => {
  const { notes } = await auditSubject(lamps, { ...OPTIONS, defect: 'brittle' });
  expect(notes).toEqual([
    'With lamps.*.FLamp.Flicker changed, the simulation threw: Error: the glass cracks',
  ]);
});

test('a game with legalCommands is audited in legal play', async () => {
  const turns = await workbench.load('cli/fixtures/lamp-turns.ts');
  const { verdict, totals } = await auditSubject(turns, OPTIONS);
  expect([verdict, totals.surviveSnapshot]).toEqual(['pass', { passed: 5, of: 5 }]);
});

test.each([
  [['audit', 'terrain'], /terrain has no registry.*listRegistry/],
  [['registry', 'terrain'], /terrain has no registry/],
  [
    ['audit', LAMPS, '--defect', 'no-methods'],
    /needs a simulation with watchFields\(\).*auditMethods/,
  ],
  [
    ['audit', LAMPS, '--defect', 'toString'],
    /lamps has no defect "toString". It has: unregistered/,
  ],
  [['audit', LAMPS, '--runs', 'many'], /--runs must be a whole number/],
])('%j is bad input', async (args, message) => {
  const error = { name: 'InputError', message: expect.stringMatching(message) };
  await expect(lockcheck(...args)).rejects.toMatchObject(error);
});

test('the registry is listed by group, with its totals', async () => {
  const { output, report } = await lockcheck('registry', LAMPS);
  expect(output).toContain('Hash group lamp\n  FLamp: Oil\n');
  expect(output).toContain('Saved: 5 fields in 1 fragment. Hashed: 1 field in 1 fragment.');
  expect(report).toMatchObject({ hash: { lamp: { FLamp: ['Oil'] } }, snapshotTags: [] });
});

test('the check of a header exits 0 where it agrees, and 1 where it does not', async () => {
  const header = join(folder, 'rows.h');
  const checkWith = (hashed) => {
    writeFileSync(
      header,
      `#define EACH_SNAPSHOT_LAMPS_FRAGMENT(X) X(FLamp, Oil, Rate, HoursLit, Spare, Flicker)
#define EACH_HASH_LAMP_FRAGMENT(X) X(FLamp, ${hashed})`,
    );
    return lockcheck('registry', LAMPS, '--check', header);
  };
  expect((await checkWith('Oil')).status).toBe(0);
  expect(await checkWith('Oil, Rate')).toMatchObject({
    status: 1,
    report: { differences: [{ name: 'FLamp.Rate', line: 2 }] },
  });
});

test("the battle's audit passes, and nearly all of its fields are in use", async () => {
  const { output, report } = await lockcheck('audit', 'battle', '--timeout', '60s');
  expect(output.split('\n').length).toBeLessThanOrEqual(21);
  expect(report).toMatchObject({ verdict: 'pass', problems: [], notes: [] });
  const { surviveSnapshot, moveHash, leaveDefault, changeAnother } = report.totals;
  expect(surviveSnapshot.passed).toBeGreaterThanOrEqual(539);
  expect(moveHash['specified-fx'].passed).toBeGreaterThanOrEqual(178);
  const namesIn = (mode) => report.blindSpots[mode].map(({ name }) => name);
  expect(namesIn('full')).toEqual([]);
  expect(namesIn('specified')).toEqual(expect.arrayContaining(['FHealth.Current', 'FTeam.index']));
  expect(namesIn('specified-fx')).not.toContain('FProjectileParams.Health');
  expect(leaveDefault.passed / leaveDefault.of).toBeGreaterThanOrEqual(0.9);
  expect(changeAnother.passed / changeAnother.of).toBeGreaterThanOrEqual(0.75);
});
