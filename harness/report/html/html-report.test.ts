import { expect, test } from 'vitest';
import { sampleFailure, sampleProperty, sampleReport } from '../testing/sample-report.js';
import { htmlReport } from './html-report.js';

/** The page's words, with a bar between those of different elements. */
async function wordsOf(report) {
  const page = await htmlReport(report, new Map());
  return page
    .slice(page.indexOf('<body>'), page.lastIndexOf('<script>'))
    .replace(/(<[^>]*>)+/g, '|');
}

test('a run shows why it is inconclusive, and what it exercised', async () => {
  const words = await wordsOf(
    sampleReport({
      declaredProbes: ['burnt', 'drowned'],
      probes: { burnt: 1200 },
      differences: { clock: { scenarios: 4, met: 0 }, sort: { scenarios: 5, met: 3 } },
      faults: { repaired: 6, ineffective: 2, knownBlindSpots: 3 },
      blindSpots: { 'units.*.mood': { faults: 3, noticed: 2, ticksUntilNoticedSum: 18 } },
      cases: [{ case: 'a.json', status: 'not-run', reason: 'needs bun' }],
    }),
  );
  for (const expected of [
    '|inconclusive|',
    'never reached: drowned',
    '|drowned|never|burnt|1,200|',
    '|clock|4|not seen|sort|5|3|',
    '|repaired|6|ineffective|2|in a known blind spot|3|',
    '|units.*.mood|3|2|9|',
    '|a.json|skipped|not run: needs bun|',
  ]) {
    expect(words).toContain(expected);
  }
});

test('a property that was stopped is called that', async () => {
  const properties = [sampleProperty('snapshot-round-trip', { failedScenario: 2 })];
  expect(await wordsOf(sampleReport({ properties }, [sampleFailure()]))).toContain(
    '|snapshot-round-trip|stopped|',
  );
});

test('of a great many failures, the page counts those that it leaves out', async () => {
  const words = await wordsOf(sampleReport({}, Array(130).fill(sampleFailure())));
  expect(words.match(/hash-equality failed on tick/g)).toHaveLength(100);
  expect(words).toContain('30 more failures are left out.');
});
