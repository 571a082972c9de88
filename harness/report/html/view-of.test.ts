import { expect, test } from 'vitest';
import { sampleFailure } from '../testing/sample-report.js';
import { viewOf } from './view-of.js';

function capturesOf(ticks, captureOf) {
  const comparisons = ticks.map((tick) => ({
    index: tick,
    origins: ['create', 'create'],
    pair: [0, 1].map((peer) => ({
      peer,
      tick,
      digest: 0,
      hash: 0,
      capture: captureOf(peer, tick),
    })),
  }));
  return { comparisons, comparisonCount: ticks.length, notes: [] };
}

test('a long case of a large state is cut around the failure, and says so', () => {
  const ticks = Array.from({ length: 120 }, (_, index) => 5000 - index);
  const captured = capturesOf(ticks, (peer, tick) => ({
    state: Array.from({ length: 100 }, (_, id) => Array(100).fill(tick * id + peer)),
  }));
  const commands = Array.from({ length: 5000 }, (_, index) => ({ tick: index + 1, type: 'wait' }));
  const failure = sampleFailure({ tick: 5000, hashNoticedTick: 7000 });
  const { view, notes } = viewOf(
    { ...failure, caseData: { ...failure.caseData, commands } },
    captured,
  );
  expect(JSON.stringify(view).length).toBeLessThan(1_500_000);
  expect(view.flags.map(({ stop }) => view.stops[stop].tick)).toEqual([5000, 7000]);
  expect(view.stops[view.flags[0].stop].moment).toBeDefined();
  expect(notes).toEqual([
    expect.stringMatching(/^State is kept for \d+ of 120 /),
    expect.stringContaining('left out for size'),
    expect.stringContaining('100 of 5000 events'),
  ]);
});

test('the map marks entities whose state differs, and counts those that it cannot draw', () => {
  const captured = capturesOf([3], (peer) => ({
    state: { units: { a: { health: peer }, ab: { health: 1 } } },
    positions: {
      'units.ab': [1, 2],
      'units.a': Float32Array.of(3, 4),
      lost: [Number.NaN, 0],
      junk: null,
      ...(peer === 1 && { extra: [5, 6] }),
    },
  }));
  const { entities, entitiesCut } = viewOf(sampleFailure(), captured).view.stops.at(-1).moment;
  expect(entities.map(({ path, differs, points }) => [path, differs, ...points])).toEqual([
    ['units.a', true, [3, 4], [3, 4]],
    ['extra', true, null, [5, 6]],
    ['units.ab', undefined, [1, 2], [1, 2]],
  ]);
  expect(entitiesCut).toBe(2);
});
