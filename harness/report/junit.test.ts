import { XMLParser } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { junitXml } from './junit.js';
import { sampleFailure, sampleProperty, sampleReport } from './testing/sample-report.js';

function read(report) {
  const { testsuites } = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    isArray: (name) => name === 'testsuite' || name === 'testcase',
  }).parse(junitXml(report), true);
  const tests = testsuites.testsuite.flatMap(({ testcase }) => testcase);
  const outcomeOf = (one) => ['failure', 'error', 'skipped'].find((tag) => tag in one) ?? 'passed';
  const outcomes = Object.fromEntries(tests.map((one) => [one.name, outcomeOf(one)]));
  return { totals: testsuites, tests, outcomes };
}

test('each property and each stored case is a test, and what did not run is skipped', () => {
  const properties = [
    sampleProperty('hash-equality'),
    sampleProperty('snapshot-round-trip', { runs: 0, reason: 'needs snapshot' }),
    sampleProperty('repair-convergence', { failedScenario: 2 }),
    sampleProperty('own'),
  ];
  const cases = ['passed', 'failed-as-expected', 'updated', 'not-run', 'failed'].map((status) => ({
    case: `${status}.json`,
    status,
  }));
  const stored = sampleFailure({ case: 'failed.json', search: undefined, system: 'stored' });
  const { totals, tests, outcomes } = read(
    sampleReport({ properties, cases }, [stored, sampleFailure({ system: 'searched' })]),
  );
  expect(outcomes).toEqual({
    'hash-equality': 'failure',
    'snapshot-round-trip': 'skipped',
    'repair-convergence': 'skipped',
    own: 'passed',
    'passed.json': 'passed',
    'failed-as-expected.json': 'passed',
    'updated.json': 'passed',
    'not-run.json': 'skipped',
    'failed.json': 'failure',
  });
  expect(totals).toMatchObject({ tests: '9', failures: '2', errors: '0' });
  expect(totals.testsuite[0].skipped).toBe('3');
  expect(tests[0].failure['#text']).toMatch(/stored[\s\S]*searched/);
  expect(tests[1].skipped.message).toBe('needs snapshot');
  expect(tests[8].failure['#text']).toContain('npx lockcheck replay failed.json');
  expect(tests[8].failure['#text']).not.toContain('searched');
});

test('an inconclusive run is an error, though each property passed', () => {
  const { totals, tests } = read(sampleReport({ declaredProbes: ['burnt'] }));
  expect(totals.errors).toBe('1');
  expect(tests.at(-1).error.message).toContain('never reached: burnt');
});

test('a failure of a property that was not asked for is still red', () => {
  const properties = [sampleProperty('snapshot-round-trip', { failedScenario: 0 })];
  expect(read(sampleReport({ properties }, [sampleFailure()])).outcomes).toEqual({
    'snapshot-round-trip': 'skipped',
    'hash-equality': 'failure',
  });
});

test.each(['true', '&amp; "<a>" ]]> $& \'', '<!-- x'])(
  'the name %s comes back as it was',
  (name) => {
    const { tests } = read(sampleReport({ properties: [sampleProperty(name)] }));
    expect(tests.map((one) => one.name)).toEqual([name]);
  },
);

test('each element has only the attributes that the xUnit schema allows', () => {
  const allowed = {
    testsuites: 'name time tests failures errors',
    testsuite: 'name time tests failures errors skipped',
    properties: '',
    property: 'name value',
    testcase: 'name classname time',
    failure: 'type message',
    error: 'type message',
    'system-out': '',
    skipped: 'type message',
  };
  const properties = [sampleProperty('hash-equality'), sampleProperty('own', { runs: 0 })];
  const xml = [
    sampleReport({ properties }, [sampleFailure()]),
    sampleReport({ declaredProbes: ['burnt'] }),
  ].map(junitXml);
  const tags = [...xml.join().matchAll(/<([\w-]+)((?: \w+="[^"]*")*)/g)];
  expect(new Set(tags.map(([, tag]) => tag))).toEqual(new Set(Object.keys(allowed)));
  for (const [, tag, attributes] of tags) {
    for (const [, name] of attributes.matchAll(/ (\w+)="[^"]*"/g)) {
      expect(allowed[tag].split(' '), tag).toContain(name);
    }
  }
});
