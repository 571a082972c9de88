import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { check } from '../../../cli/library.js';

const SUBJECT = new URL('fixtures/faulty-subject.ts', import.meta.url);
const OPTIONS = { seed: 1, runs: 5, workers: 1, corpus: false, differences: 'none' };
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
