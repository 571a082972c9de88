import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { describeReport } from './describe-report.js';
import { sampleProperty, sampleReport } from './testing/sample-report.js';

const textOf = (changes) => stripVTControlCharacters(describeReport(sampleReport(changes)));

test('the properties that passed share a line, and each other one has its own', () => {
  const skipped = sampleProperty('c', { status: 'skipped', reason: 'needs hash()', runs: 0 });
  expect(textOf({ properties: [sampleProperty('a'), skipped, sampleProperty('b')] })).toContain(
    '  passed   a, b: 5 scenarios each, 100 ticks\n  skipped  c: needs hash()\n',
  );
  const skimmed = sampleProperty('b', { runs: 3, ticksPlayed: 150 });
  expect(textOf({ properties: [sampleProperty('a'), skimmed] })).toContain(
    '  passed   a, b: 8 scenarios, 200 ticks; state was read on 50% of them\n',
  );
});

test('the heaviest paths are named only where reading the state is dear', () => {
  const heaviest = [{ pattern: 'map', share: 0.9 }];
  const cost = { allMs: 100, gameMs: 50, choosingMs: 0, heaviest };
  expect(textOf({ cost: { ...cost, readingMs: 40 } })).toContain('of the state: map 90%');
  expect(textOf({ cost: { ...cost, readingMs: 5 } })).toMatch(/5% reading its state.*\n\nPASS/);
});
