import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mergeReports } from './merge-reports.js';
import { reportSchema } from './report-schema.js';

// The failing report of shard 1 of 1, as format 1 wrote it.
const FILE = JSON.parse(readFileSync(new URL('fixtures/format-1.json', import.meta.url), 'utf8'));
const STORED = reportSchema.parse(FILE);
const [SUBJECT] = STORED.subjects;
const [FAILURE] = STORED.failures;
const PASSED = { ...SUBJECT.properties[0], failedScenario: undefined };

function shard(index, subjectChanges = {}, changes = {}) {
  const subjects = [{ ...SUBJECT, properties: [PASSED], ...subjectChanges }];
  return {
    path: `${index}.json`,
    report: { ...STORED, shard: { index, count: 2 }, failures: [], subjects, ...changes },
  };
}

function failingShard(index, scenario) {
  const failures = [{ ...FAILURE, search: { ...FAILURE.search, scenario } }];
  return shard(index, { properties: [{ ...PASSED, failedScenario: scenario }] }, { failures });
}

test('a report of format 1 opens whole', () => {
  expect(STORED).toMatchObject(FILE);
  expect(mergeReports([{ path: 'stored.json', report: STORED }])).toEqual({
    ...STORED,
    format: 3,
    shard: undefined,
  });
});

test.each([2, 3])('a report of format %i opens whole', (format) => {
  const path = new URL(`fixtures/format-${format}.json`, import.meta.url);
  const file = JSON.parse(readFileSync(path, 'utf8'));
  expect(file.format).toBe(format);
  expect(reportSchema.parse(file)).toMatchObject(file);
});

test('totals add up, and the failure with the lowest scenario wins', () => {
  const merged = mergeReports([failingShard(1, 70), failingShard(2, 20)]);
  expect(merged).toMatchObject({
    verdict: 'fail',
    runs: 2 * STORED.runs,
    failures: [{ search: { scenario: 20 } }],
  });
});

test('probes and faults are judged once all shards are in', () => {
  const full = { hasFullBudget: true, isWhole: true, declaredProbes: ['a', 'b'] };
  const verdictOf = (first, second) =>
    mergeReports([shard(1, { ...full, ...first }), shard(2, { ...full, ...second })]).verdict;
  const [a, b] = [{ probes: { a: 1 } }, { probes: { b: 1 } }];
  expect(verdictOf(a, b)).toBe('pass');
  expect(verdictOf(a, a)).toBe('inconclusive');

  const properties = [{ ...PASSED, injectsFaults: true }];
  const idle = { properties, faults: { ineffective: 9, repaired: 0, knownBlindSpots: 0 } };
  expect(verdictOf({ ...a, ...idle }, { ...b, ...idle })).toBe('inconclusive');
  expect(
    verdictOf({ ...a, ...idle }, { ...b, properties, faults: { ...idle.faults, repaired: 1 } }),
  ).toBe('pass');
});

test.each([
  [[shard(2)], 'Shard 1/2 is missing'],
  [[shard(1), shard(2), shard(1)], 'Shard 1 is repeated'],
  [
    [shard(1), shard(2, {}, { seed: 99 })],
    '2.json is from another run than 1.json: its seed differs',
  ],
  [[shard(1), shard(2, { fingerprint: 'other' })], 'its code or choice of options differs'],
  [[shard(1), shard(2, {}, { shard: { index: 2, count: 3 } })], 'its number of shards differs'],
  [[shard(1, {}, { shard: undefined })], '1.json is not the report of a shard'],
])('a missing, repeated or foreign shard is refused (%#)', (files, message) => {
  expect(() => mergeReports(files)).toThrow(message);
});

test('a soak proves too little if no shard had time for a property', () => {
  const verdictOf = (...late) =>
    mergeReports(
      late.map((changes, index) =>
        shard(index + 1, { properties: [PASSED, { ...PASSED, name: 'late', ...changes }] }),
      ),
    ).inconclusive;
  const unplayed = { runs: 0, reason: 'no scenario was played' };
  const unsupported = { runs: 0, reason: 'needs snapshot()' };
  expect(verdictOf(unplayed, unplayed)).toEqual([`${SUBJECT.name}: no time was left for late.`]);
  expect(verdictOf(unplayed, { runs: 1 })).toEqual([]);
  expect(verdictOf(unsupported, unsupported)).toEqual([]);
});
