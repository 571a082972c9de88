import { basename, dirname } from 'node:path';
import { expect, test } from 'vitest';
import { annotations, stepSummary } from './github.js';
import { sampleFailure, sampleReport } from './testing/sample-report.js';

const site = (file) => ({ file, line: 8, column: 3, difference: 'random', builtIn: 'Math.random' });
const annotated = (changes, workspace = '.') =>
  annotations(sampleReport({}, [sampleFailure(changes)]), workspace)[0];

test.each([
  ['the call site', { callSites: [site('src/a.ts')] }, 'file=src/a.ts,line=8,col=3,'],
  ['the throw', { thrownAt: site('src/b.ts') }, 'file=src/b.ts,line=8,col=3,'],
  ['an odd file name', { thrownAt: site('a,b::%0A.ts') }, 'file=a%2Cb%3A%3A%250A.ts,line=8,col=3,'],
  ['the stored case', { search: undefined, case: 'corpus/c.json' }, 'file=corpus/c.json,'],
  ['the subject, not a library', { callSites: [site('node_modules/x/i.js')] }, 'file=game.ts,'],
  ['the subject, not a file outside', { callSites: [site('../x.ts')] }, 'file=game.ts,'],
])('a failure is annotated at %s', (_, changes, place) => {
  expect(annotated(changes).split('title=')[0]).toBe(`::error ${place}`);
});

test('paths start at the repository, wherever the command ran', () => {
  expect(annotated({ callSites: [site('a.ts')] }, dirname(process.cwd()))).toContain(
    `file=${basename(process.cwd())}/a.ts,`,
  );
});

test('a pass has no annotation, an inconclusive run an error, and a case not run a warning', () => {
  expect(annotations(sampleReport({}), '.')).toEqual([]);
  const cases = [{ case: 'a.json', status: 'not-run', reason: 'needs bun' }];
  expect(annotations(sampleReport({ declaredProbes: ['100%'], cases }), '.')).toEqual([
    '::error title=Inconclusive::game: these probes were never reached: 100%25.',
    '::warning title=Case not run::a.json needs bun',
  ]);
});

test('the summary of a great many failures fits, and says what it left out', () => {
  const failures = Array(3000).fill(sampleFailure({ message: 'é'.repeat(300) }));
  const summary = stepSummary(sampleReport({}, failures));
  expect(Buffer.byteLength(summary)).toBeLessThan(300_000);
  expect(summary).toMatch(/^## lockcheck: fail$/m);
  expect(summary).toMatch(/Left out for size: 2,\d+ sections/);
});
