import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { EventLoop } from './event-loop.js';

function newLoop() {
  const loop = new EventLoop({ nextTurn: () => setImmediate(), isBusy: () => false });
  const log = [];
  const timer = (delayMs, name, then = () => {}) =>
    loop.addTimer({ dueMs: loop.agenda.nowMs + delayMs, fire: () => then(log.push(name)) });
  const work = (name, more, then = () => {}) => {
    const deliver = () => then(log.push(name));
    loop.addWork({ rank: 0, ticksLeft: 1, isAwaited: true, onOverdue() {}, deliver, ...more });
  };
  const ticks = async (count, tickMs = 1000 / 60) => {
    for (let tick = 0; tick < count; tick++) if (loop.passTick(tickMs)) await loop.runDue();
  };
  const call = async (start) => {
    loop.startCall();
    loop.isInSubject = true;
    await new Promise(start);
    loop.isInSubject = false;
  };
  return { loop, log, timer, work, ticks, call };
}

it('fires a timer of 500 ms on the thirtieth tick', async () => {
  const { log, timer, ticks } = newLoop();
  timer(500, 'due');
  await ticks(29);
  expect(log).toEqual([]);
  await ticks(1);
  expect(log).toEqual(['due']);
});

it("ends a match's timers with it, and keeps those of the import", async () => {
  const { loop, log, timer, ticks } = newLoop();
  loop.startImport();
  timer(20, 'import', () => timer(100, 'set by that'));
  loop.startMatch();
  timer(100, 'match');
  await ticks(2);
  loop.startMatch();
  await ticks(60);
  expect(log).toEqual(['import', 'set by that']);
});

it('fires a timer of an ended match for a call that would wait for ever', async () => {
  const { loop, log, timer, call } = newLoop();
  let wake = () => {};
  timer(100, 'flush', () => wake());
  loop.startMatch();
  await call((resolve) => {
    wake = resolve;
    loop.notice();
  });
  expect(log).toEqual(['flush']);
});

it('does so even while other timers keep firing', async () => {
  const { loop, log, timer, call } = newLoop();
  let wake = () => {};
  timer(100, 'flush', () => wake());
  loop.startMatch();
  const beat = () => timer(300, 'beat', beat);
  await call((resolve) => {
    wake = resolve;
    beat();
  });
  expect(log).toEqual(['beat', 'beat', 'beat', 'flush']);
});

it('keeps the order of equal delays across a call that waited', async () => {
  const { log, timer, ticks, call } = newLoop();
  await call((resolve) => timer(80, 'waited', resolve));
  timer(50, 'first');
  await ticks(1);
  timer(50, 'second');
  await ticks(4);
  expect(log).toEqual(['waited', 'first', 'second']);
});

it('falls behind an endless chain of timers, and goes on', async () => {
  const { log, timer, ticks } = newLoop();
  const again = () => timer(1, 'again', again);
  again();
  await ticks(1, 10_000);
  expect(log.length).toBe(201);
});

it('ends work by rank, but never out of its lane', async () => {
  const { log, work, ticks } = newLoop();
  const lane = {};
  work('first of the lane', { rank: 3, lane });
  work('second of the lane', { rank: 1, lane });
  work('other', { rank: 2 });
  work('late', { ticksLeft: 2 });
  await ticks(1);
  expect(log).toEqual(['other', 'first of the lane', 'second of the lane']);
});

it('does not let ever newer work starve the oldest', async () => {
  const { log, work, call } = newLoop();
  const poll = () => work('poll', { rank: -log.length - 1 }, poll);
  await call((resolve) => {
    work('oldest', {}, resolve);
    poll();
  });
  expect(log.at(-1)).toBe('oldest');
});
