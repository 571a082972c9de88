import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startCallTimer } from './call-timer.js';
import { parseListing, tasksOf } from './process-activity.js';
import { endWithCommand, OWN_GROUP } from './process-groups.js';

const thread = (id, share, isReady = true) => ({ id, share, isReady });

test.each([
  ['a whole core', [thread('a', 1)], 9],
  ['a fifth of a core', [thread('a', 0.2)], 41],
  ['a fifth of a core for each of two threads', [thread('a', 0.2), thread('b', 0.2)], 41],
  ['a child that works for it', [thread('a', 0, false), thread('b', 0.5)], 17],
  ['no turn at all', [thread('a', 0)], 401],
  ['little to do', [thread('a', 0.05, false)], 9],
  ['a system that tells nothing', [], 9],
])('a limit of 8 s, for a call with %s', async (_, threads, seconds) => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const readTasks = async () =>
    threads.map((one) => ({ ...one, processorMs: 90_000 + one.share * Date.now() }));
  let lateMs = 0;
  startCallTimer(8000, readTasks, () => {
    lateMs = Date.now();
  });
  await vi.runAllTimersAsync();
  expect(Math.round(lateMs / 1000)).toBe(seconds);
});

test('the listings of macOS and Windows are read', () => {
  const text =
    '  41    41     1 Ss     1:02.50\n9 7 4 Ready 01:00:00.2500000\r\n8 7 4 Wait 00:00:00\r\n';
  expect(parseListing(text)).toEqual([
    { id: '41', pid: 41, parentPid: 1, processorMs: 62_500, isReady: false },
    { id: '9', pid: 7, parentPid: 4, processorMs: 3_600_250, isReady: true },
    { id: '8', pid: 7, parentPid: 4, processorMs: 0, isReady: false },
  ]);
});

test('the system shows a waiting process, and the busy child that it waits for', async () => {
  const busy = 'while (process.cpuUsage().user < 1e5); console.log(String(process.pid)); for (;;);';
  const parent = `child_process.spawn(process.execPath, ['-e', '${busy}'], { stdio: 'inherit' })`;
  const child = spawn(process.execPath, ['-e', parent], OWN_GROUP);
  onTestFinished(endWithCommand(child));
  const busyPid = Number(String(await once(child.stdout, 'data')));
  await expect
    .poll(async () => (await tasksOf(child.pid)).filter(({ isReady }) => isReady), {
      timeout: 30_000,
    })
    .toEqual([
      expect.objectContaining({ pid: busyPid, processorMs: expect.toSatisfy((ms) => ms > 50) }),
    ]);
});
