import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FIRST_STEP_MS, timeLine } from './time-line.js';

/** Gives each call's readings. */
function play(calls, settings = { clockRate: 1, clockStepMs: FIRST_STEP_MS }) {
  const [moment, loop] = [{}, {}];
  const time = timeLine({ moment, loop, settings });
  return calls.map(({ tick, phase, reads, waitMs = 0 }) => {
    Object.assign(moment, { tick, phase, clockReads: 0 });
    return Array.from({ length: reads }, (_, read) => {
      loop.waitedMs = read > 0 ? waitMs : 0;
      return { ...time.read() };
    });
  });
}

test('the steady clock only runs forwards, through waits, long calls and rollbacks', () => {
  const call = fc.record({
    tick: fc.nat(5),
    phase: fc.nat(12e6),
    reads: fc.nat(300),
    waitMs: fc.nat(100),
  });
  const settings = fc.record({
    clockRate: fc.constantFrom(1, 0.011),
    clockStepMs: fc.constantFrom(FIRST_STEP_MS, 1.3),
  });
  const rises = fc.property(fc.array(call), settings, (calls, given) => {
    const times = play(calls, given).flatMap((all) => all.map(({ steadyMs }) => steadyMs));
    return times.every(
      (ms, at) => at === 0 || Math.round(ms * 1e6) > Math.round(times[at - 1] * 1e6),
    );
  });
  fc.assert(rises, { seed: 1 });
});

test('reads for a log, in a frame or a command, change nothing that later calls read', () => {
  const rules = [5e6 + 1, 9e6].map((phase) => ({ tick: 2, phase, reads: 2 }));
  const logs = [
    { tick: 1, phase: 3e6, reads: 2000 },
    { tick: 2, phase: 5e6, reads: 100 },
  ];
  expect(play([...logs, ...rules]).slice(2)).toEqual(play(rules));
});

test('a tick that is played again has its date again', () => {
  const [first, , again] = play([1, 2, 1].map((tick) => ({ tick, phase: 9e6, reads: 1 })));
  expect(again[0].dateMs).toBe(first[0].dateMs);
});

test('a call that watches the clock sees 2 ms pass in 400 reads', () => {
  const [reads] = play([{ tick: 1, phase: 9e6, reads: 401 }]);
  expect(reads[400].steadyMs - reads[0].steadyMs).toBeCloseTo(2, 9);
});
