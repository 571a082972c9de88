import { mkdirSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { caseOf } from './case-trial.js';
import { readCase, readCases } from './read-cases.js';
import { saveCase, subjectFolder } from './save-case.js';

const FIXTURE = fileURLToPath(new URL('fixtures/format-1.json', import.meta.url));
const TEXT = readFileSync(FIXTURE, 'utf8');
const DATA = JSON.parse(TEXT);
const folder = mkdtempSync(join(tmpdir(), 'lockcheck cases é '));
afterAll(() => rmSync(folder, { recursive: true }));

function fileWith(content) {
  const path = join(mkdtempSync(join(folder, 'one')), 'case.json');
  writeFileSync(path, content);
  return path;
}
const changed = (changes) => JSON.stringify({ ...DATA, ...changes });

test('a case of format 1 opens whole', async () => {
  const { data, trial, source } = await readCase(FIXTURE);
  expect(data).toEqual(DATA);
  expect(source).toBe(join(dirname(FIXTURE), 'game.ts'));
  expect(trial).toMatchObject({ defect: 'drift', exact: true, plan: { faultyPeer: 1 } });
  expect(trial.scenario).toMatchObject({
    setup: { map: 'Ærø', teams: new Set([1, 2]) },
    commands: [{ args: { x: -0 } }, { args: 2n ** 64n, fault: 'doubled' }, { args: undefined }],
    faults: [{ args: [NaN, undefined] }],
    localCommands: DATA.localCommands,
    environment: DATA.environment,
    frames: DATA.frames,
    delays: DATA.delays,
    history: DATA.history,
  });
});

test('a case of format 2 opens whole, and is written again as it was', async () => {
  const path = FIXTURE.replace('format-1', 'format-2');
  const { note: _, ...stored } = JSON.parse(readFileSync(path, 'utf8'));
  const { trial, source } = await readCase(path);
  expect(trial.scenario).toMatchObject({ inputs: { pad: { x: -0 } }, history: [{ stream: 1 }] });
  const loaded = { subject: { differences: stored.differences }, source };
  expect(caseOf(loaded, { trial })).toMatchObject({
    ...stored,
    format: 3,
    subject: expect.any(String),
  });
});

test('a case of format 3 opens whole, and is written again as it was', async () => {
  const path = FIXTURE.replace('format-1', 'format-3');
  const file = JSON.parse(readFileSync(path, 'utf8'));
  const { data, trial, source } = await readCase(path);
  expect(data).toEqual(file);
  const { note: _, against: __, ...stored } = file;
  const loaded = { subject: { differences: stored.differences }, source };
  expect(caseOf(loaded, { ...stored.failure, trial })).toMatchObject({
    ...stored,
    subject: expect.any(String),
  });
});

test.each([
  ['CRLF and blank lines', TEXT.replaceAll('\n', '\r\n\r\n')],
  ['a byte-order mark', `\ufeff${TEXT}`],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  [
    'tabs and other key order',
    JSON.stringify(Object.fromEntries(Object.entries(DATA).reverse()), null, '\t'),
  ],
])('a case with %s reads like a clean one', async (_, content) => {
  expect((await readCase(fileWith(content))).trial).toEqual((await readCase(FIXTURE)).trial);
});

test.each([
  [TEXT.replace('"seed": 4294967295,', '"seed": 1'), /is not valid JSON: .*line 15, column 3/],
  ['{\n"format": one }', /is not valid JSON: .*line 2, column 11/],
  ['{ "note": "a\tb" }', /is not valid JSON: .*(control character|line 1)/],
  ['', /is not valid JSON/],
  [Buffer.from(TEXT, 'latin1'), /cannot be read: .*not valid for encoding utf-8/],
  ['[]', /is not a valid case: expected object/],
  [changed({ format: 4 }), /format 4, from a newer lockcheck/],
  [changed({ seed: undefined }), /seed is missing/],
  [changed({ comands: [] }), /Unrecognized key: "comands"/],
  [changed({ commands: [{ tick: '1', type: 'wait' }] }), /commands\.0\.tick: expected number/],
  [changed({ ticks: 1 }), /commands\.1\.tick is 2, after the last tick, 1/],
  [changed({ ticks: 1e9 }), /ticks: .*1000000/],
  [changed({ setup: { $bigint: 'x' } }), /setup holds {"\$bigint":"x"}/],
  [changed({ requires: { engine: '../engine' } }), /requires\.engine: expected a name on the PATH/],
])('a mistake is named with its file and place (%#)', async (content, message) => {
  const path = fileWith(content);
  const refusal = await readCase(path).catch((error) => error);
  expect(refusal).toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
  expect(refusal.message.startsWith(`${path}: `)).toBe(true);
});

test('an oversized file is refused unread', async () => {
  const path = fileWith('');
  truncateSync(path, 501 * 2 ** 20);
  await expect(readCase(path)).rejects.toThrow('larger than the limit of 500 MiB');
});

test('a folder gives the cases at any depth, and not hidden or other files', async () => {
  const home = dirname(fileWith(TEXT));
  mkdirSync(join(home, 'older'));
  for (const name of ['older/a.json', '._case.json', 'README.md'])
    writeFileSync(join(home, name), TEXT);
  expect((await readCases([home])).map(({ path }) => basename(path))).toEqual([
    'case.json',
    'a.json',
  ]);
});

test('a case is named by what it tests, and a saved one is never overwritten', async () => {
  const first = await saveCase(folder, DATA);
  const again = await saveCase(folder, {
    ...DATA,
    expect: 'pass',
    note: undefined,
    subject: './moved.ts',
  });
  const other = await saveCase(folder, { ...DATA, seed: 2 });
  expect(again).toEqual({ path: first.path, isNew: false });
  expect(other.path).not.toBe(first.path);
  const { data, source } = await readCase(first.path);
  expect({ ...data, subject: DATA.subject }).toEqual(DATA);
  expect(source).toBe(join(process.cwd(), 'game.ts'));
});

test.each(['..', '../up', 'a/b', 'c:\\d', '.hidden'])(
  'the subject %s keeps its cases inside the corpus',
  (name) => {
    expect(subjectFolder('corpus', name)).toMatch(/^corpus[/\\][^./\\:][^/\\:]*$/);
  },
);
