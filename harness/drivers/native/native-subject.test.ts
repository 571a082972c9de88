import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { check } from '../../../cli/library.js';
import { Project } from '../../../cli/testing/project.js';

const SUBJECT = new URL('fixtures/faulty-subject.ts', import.meta.url);
const OPTIONS = { seed: 1, explore: 0, runs: 5, workers: 1, corpus: false, differences: 'none' };
const folder = mkdtempSync(join(tmpdir(), 'lockcheck-native-'));
afterAll(() => rmSync(folder, { recursive: true }));

const checkWith = (defect, options = {}) =>
  check(SUBJECT, { ...OPTIONS, property: 'hash-equality', defect, ...options });

test('a sound program passes', async () => {
  expect((await checkWith(undefined)).verdict).toBe('pass');
});

test('a missing program is bad input', async () => {
  await expect(checkWith('missing')).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining('lockcheck-no-such-program cannot be started'),
  });
});

test('a program that dies is a shrunk crash, with its last words', async () => {
  const { failures } = await checkWith('dies');
  expect(failures).toMatchObject([{ kind: 'crash', system: 'apply:run', commands: 1 }]);
  expect(failures[0].message).toMatch(/status 9.*heap is bad/s);
});

test('a program that stalls is a hang, and is killed', async () => {
  const pidFile = join(folder, 'pids');
  vi.stubEnv('PID_FILE', pidFile);
  const { failures } = await checkWith('stalls', { timeout: '2s' });
  vi.unstubAllEnvs();
  expect(failures).toMatchObject([{ kind: 'hang', system: 'apply:run', commands: 1 }]);
  for (const pid of readFileSync(pidFile, 'utf8').trim().split('\n').map(Number)) {
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 20_000);
  }
});

test('the replay of a case whose build cannot be had is inconclusive', async () => {
  const path = join(folder, 'arm.json');
  const match = { seed: 1, ticks: 1, commands: [], differences: ['arm-build'] };
  const about = { format: 1, subject: fileURLToPath(SUBJECT), property: 'hash-equality' };
  writeFileSync(path, JSON.stringify({ ...about, expect: 'pass', ...match }));
  const { stdout } = await new Project().lockcheck(`replay ${path}`);
  expect(stdout).toMatch(/need sources.*it needs arm-build.*INCONCLUSIVE/s);
});

describe('protocol 2', () => {
  const LEDGER = new URL('fixtures/ledger-subject.ts', import.meta.url);

  /** The messages that the second peer's program got. */
  async function messagesOf(defect, property) {
    const log = join(folder, `${defect}-${property}`);
    vi.stubEnv('LEDGER_LOG', log);
    onTestFinished(() => vi.unstubAllEnvs());
    const differences = ['frames', 'local-commands', 'nan-bits'];
    const report = await check(LEDGER, { ...OPTIONS, differences, defect, property });
    const lines = readFileSync(`${log}-1`, 'utf8').trim().split('\n');
    return { report, messages: lines.map((line) => JSON.parse(line)) };
  }

  test('a stretch is one message of the same calls, and no tick asks for the state', async () => {
    const ahead = await messagesOf(undefined, 'hash-equality');
    const single = await messagesOf('wrapped', 'hash-equality');
    const callsOf = ({ messages }) => messages.flat().map(({ tick, defect, ...call }) => call);
    expect(callsOf(ahead)).toEqual(callsOf(single));
    expect(ahead.messages.length).toBeLessThan(single.messages.length / 4);
    const names = new Set(callsOf(ahead).map(({ call }) => call));
    expect([...names].sort().join()).toBe('apply,applyLocal,create,digest,frame,hash,step');

    const [{ differences, warnings }] = ahead.report.subjects;
    expect(Object.keys(differences)).toEqual(['frames', 'local-commands']);
    expect(warnings).toContainEqual(expect.stringMatching(/^Not tested.*JavaScript.* nan-bits/));
  });

  test('a fault is mended by targeted repair', async () => {
    const { report } = await messagesOf(undefined, 'repair-convergence');
    expect([report.verdict, report.subjects[0].faults.repaired > 0]).toEqual(['pass', true]);
  });

  test('messages reach the other peer, and one that is misread is a desync', async () => {
    expect((await messagesOf('relay', 'hash-equality')).report.verdict).toBe('pass');
    const { failures } = (await messagesOf('garbled', 'hash-equality')).report;
    expect(failures).toMatchObject([{ kind: 'desync', commands: 1 }]);
  });

  test('a digest on one peer alone is bad input', () =>
    expect(messagesOf('mixed', 'hash-equality')).rejects.toThrow('offers "digest"'));
});
