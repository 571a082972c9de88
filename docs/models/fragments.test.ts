import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { check } from '../../cli/library.js';
import { withWorkbench } from '../../cli/workbench.js';
import { auditSubject } from '../../harness/audit/audit-subject.js';
import { createFloatUnit } from '../../harness/differences/fp/create-float-unit.js';

const textOf = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const page = textOf('fragments.md') + textOf('terrain.md');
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
const quickly = { seed: 1, corpus: false, explore: 0, workers: 1, differences: ['frames'] };

test('the battle with shields holds all three properties', async () => {
  const report = await check(inGuide('shielded-battle.ts'), { ...quickly, runs: 3 });
  expect(report).toMatchObject({ verdict: 'pass', failures: [] });
});

test('a shield absorbs damage, and state, hash, snapshot, repair and audit cover it', async () => {
  const { subject } = await withWorkbench((load) => load(inGuide('shielded-battle.ts')));
  const peer = { seed: 1, mode: 'specified', fp: createFloatUnit({}), mark() {}, reached() {} };
  const [shielded, repaired, restored] = [0, 1, 2].map(() => subject.create(peer));
  const agent = 'agent#1';
  for (const simulation of [shielded, repaired]) {
    const args = { id: agent, team: 0, x: 0, y: 0, toggled: ['appear', 'defence'] };
    simulation.apply({ type: 'spawn', args });
  }
  shielded.apply({ type: 'raiseShield', args: { agent, strength: 30 } });
  expect(shielded.hash()).not.toBe(repaired.hash());
  shielded.apply({ type: 'hurt', args: { agent, amount: 20 } });
  shielded.step();
  const { FShield, FHealth } = shielded.state().agents[1];
  expect(FShield).toEqual({ Strength: Float32Array.of(10), TicksLeft: 39 });
  expect(FHealth.Current).toEqual(FHealth.Maximum);

  restored.restore(shielded.snapshot());
  repaired.applyRepair(shielded.repairResponse(repaired.repairRequest()));
  expect([restored.state(), repaired.state()]).toEqual([shielded.state(), shielded.state()]);

  const audited = subject.registry.fields.filter(({ name }) => name.startsWith('FShield.'));
  expect(audited.map(({ path }) => shielded.mutateField([path], 0))).toEqual([true, true, true]);
});

test('a totem stuns an agent, and both are state that a snapshot brings back', async () => {
  const { subject } = await withWorkbench((load) => load(inGuide('totem-battle.ts')));
  const peer = { seed: 1, mode: 'specified', fp: createFloatUnit({}), mark() {}, reached() {} };
  const [played, restored] = [0, 1].map(() => subject.create(peer));
  const agent = 'agent#1';
  played.apply({
    type: 'spawn',
    args: { id: agent, team: 0, x: 0, y: 0, toggled: ['appear', 'defence'] },
  });
  played.apply({ type: 'plantTotem', args: { x: 1, y: 1 } });
  played.step();
  played.apply({ type: 'hurt', args: { agent, amount: 10 } });
  restored.restore(played.snapshot());
  const { agents, totems } = restored.state();
  expect([agents[1].FStunnedTag, Object.values(totems)[0].FTotem]).toEqual([
    true,
    { TicksLeft: 59 },
  ]);
  expect(agents[1].FHealth.Maximum[0] - agents[1].FHealth.Current[0]).toBe(20);
});

test('an override changes the hashed fields of a fragment, and their order', async () => {
  const { subject } = await withWorkbench((load) => load(inGuide('hashed-start.ts')));
  expect(subject.registry.hash.agent.FLocating).toEqual(['InitialLocation', 'Location']);
});

test('a terrain operation passes, and fails once it rolls dice', async () => {
  const options = { ...quickly, runs: 15, differences: ['random'], property: 'late-join' };
  expect((await check(inGuide('terraced-terrain.ts'), options)).verdict).toBe('pass');
  const path = project('dice', (code) => code.replace('cell.code -', 'Math.random() * 99 -'));
  const { failures } = await check(path('terraced-terrain.ts'), options);
  expect(failures[0].caseData.commands.map(({ type }) => type)).toEqual(['terrace']);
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
  const options = { seed: 1, runs: 5, timeoutMs: 60_000 };
  const { verdict, totals } = await withWorkbench(async (load) =>
    auditSubject(await load(path), options),
  );
  expect([verdict, totals.surviveSnapshot]).toEqual(['pass', { passed: 2, of: 2 }]);
});
