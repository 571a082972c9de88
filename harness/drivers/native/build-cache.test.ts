import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { realTime } from '../../plumbing/per-process.js';
import { cached, cacheFolder } from './build-cache.js';
import { compile } from './compile.js';

beforeEach(() => {
  const folder = mkdtempSync(join(tmpdir(), 'lockcheck-cache-'));
  vi.stubEnv('TMPDIR', folder);
  return () => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  };
});

test('what two peers want at once is made once', async () => {
  const make = vi.fn((path) => sleep(100).then(() => writeFileSync(path, 'whole')));
  const paths = await Promise.all([1, 2].map(() => cached('game', make)));
  expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(['whole', 'whole']);
  expect([make.mock.calls.length, readdirSync(cacheFolder())]).toEqual([1, ['game']]);
});

test('the claim of a peer that was killed is taken over, and a failure leaves nothing', async () => {
  writeFileSync(join(cacheFolder(), 'game.claim'), '...');
  const { startTimer } = realTime;
  const hurried = vi.spyOn(realTime, 'startTimer');
  hurried.mockImplementation((callback) => startTimer(callback, 0));
  onTestFinished(() => hurried.mockRestore());
  const fail = () => Promise.reject(new Error('no room'));
  await expect(cached('game', fail)).rejects.toThrow('no room');
  expect(readdirSync(cacheFolder())).toEqual([]);
});

test('a missing compiler is bad input', () =>
  expect(compile('no-such-c++', [])).rejects.toMatchObject({
    name: 'InputError',
    message: 'The compiler no-such-c++ is not installed.',
  }));
