import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { viewOf } from '../harness/report/html/view-of.js';
import { sampleFailure, sampleReport } from '../harness/report/testing/sample-report.js';
import { captureFailures } from './capture-failures.js';

const SPAWN = { tick: 1, type: 'spawn', args: { id: 'unit#1', x: 0 } };
const ATTACK = {
  tick: 3,
  type: 'attack',
  args: { attacker: 'unit#1', target: 'unit#1', power: 50 },
};

/** Captures a failure, and draws each stop as its tick with `s` if state differs and `h` if hashes do. */
async function draw(finding, stored, flags = {}) {
  const failure = sampleFailure(finding);
  const subject = './properties/fixtures/skirmish.ts';
  Object.assign(failure.caseData, { subject, commands: [SPAWN, ATTACK] }, stored);
  const [shown] = (await captureFailures(sampleReport({}, [failure]), flags)).values();
  const { view, notes } = viewOf(failure, shown);
  const drawn = view.stops.map(({ tick, moment }, index) => {
    const letters = moment
      ? `${view.rows[moment.root].differs ? 's' : ''}${moment.hashDiffers ? 'h' : ''}`
      : '?';
    return index === view.flags[0].stop ? `[${tick}${letters}]` : `${tick}${letters}`;
  });
  return { strip: drawn.join(' '), notes, sides: view.stops[view.flags[0].stop].moment?.sides };
}

test('a hash-only failure has equal state, and is played on past its end', async () => {
  const stored = { defect: 'hashes-frames', differences: ['frames'], frames: [[]] };
  const { strip } = await draw({ kind: 'hash-only', tick: 2 }, stored);
  expect(strip).toBe('0 1 [2h] 3h 4h 5h 6h 7h 8h 9h 10h');
});

test('a restored peer is shown against its twin from the restore on', async () => {
  const plan = { from: 0, restores: [{ tick: 3, peer: 1, into: 'new' }] };
  const stored = { defect: 'forgets-hidden-charge', ticks: 5, plan };
  const { strip, sides } = await draw({ property: 'snapshot-round-trip', tick: 5 }, stored);
  expect(strip).toMatch(/^0\? 1\? 3 4 \[5sh\] 6sh /);
  expect(sides).toEqual(['peer 1', 'peer 1, after restore']);
});

test('a repair has a state before it and a state after it', async () => {
  const commands = [SPAWN, { ...ATTACK, fault: 'missed' }];
  const { strip, sides } = await draw(
    { property: 'repair-convergence', kind: 'no-convergence', tick: 13 },
    { defect: 'forgets-burn', commands, plan: { faultyPeer: 0 } },
  );
  expect(strip).toMatch(/^0 1 2 3sh 3sh 4sh .* 12sh 13sh \[13sh\] 14sh /);
  expect(sides).toEqual(['peer 0, after restore', 'peer 1']);
});

test("a game's own repair stands on the tick on which the states become equal", async () => {
  const path = 'corpus/terrain/late-join-2a0312ba.json';
  const caseData = { ...JSON.parse(readFileSync(path, 'utf8')), subject: 'terrain' };
  const failure = sampleFailure({ property: 'late-join', tick: 3, hashNoticedTick: 3, caseData });
  const [shown] = (await captureFailures(sampleReport({}, [failure]), {})).values();
  const { stops, rows, events } = viewOf(failure, shown).view;
  const { stop, tick } = events.find(({ category }) => category === 'repairs');
  const differs = (at) => rows[stops[at].moment.root].differs;
  expect([stops[stop].tick, differs(stop - 1), differs(stop)]).toEqual([tick, true, undefined]);
});

test.each([
  ['crash', 'exits'],
  ['hang', 'loops'],
])('a %s shows the ticks before it', async (kind, defect) => {
  expect((await draw({ kind }, { defect })).strip).toBe('0 1 2 [3?]');
});

test('peers with roles are shown at equal positions, and a broken positions() costs only the map', async () => {
  const stored = { subject: './cli/fixtures/lagging.ts', commands: [], ticks: 5 };
  const { strip, sides, notes } = await draw({ tick: 5 }, stored);
  expect(strip).toMatch(/^0 1 2 3 4 \[5sh\] 6sh /);
  expect(sides).toEqual(['peer 0, tick 3, position 3', 'peer 1, tick 5, position 3']);
  expect(notes).toEqual(['There is no map, because a call of positions() failed.']);
});

test.each([
  ['is flaky', { kind: 'flaky' }, {}, 'flaky'],
  ['no longer happens', {}, {}, 'did not fail in this way'],
  ['needs a missing engine', {}, { requires: { engine: 'no-such-engine' } }, 'no-such-engine'],
])('a failure that %s has a timeline and the reason', async (_, finding, stored, reason) => {
  const { strip, notes } = await draw(finding, stored);
  expect(strip).toBe('0? 1? [3?]');
  expect(notes).toEqual([expect.stringContaining(reason)]);
});
