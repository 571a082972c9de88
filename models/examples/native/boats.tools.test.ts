import { expect, test } from 'vitest';
import { check } from '../../../cli/library.js';

const BOATS = new URL('boats.ts', import.meta.url);
const BUILDS = new URL('builds.ts', import.meta.url);
const OPTIONS = { seed: 1, explore: 0, workers: 1, corpus: false, property: 'hash-equality' };
const differences = ['arm', 'libcxx', 'stack-pattern'];

test('the real flush-to-zero flag changes bits, which the fold hides', async () => {
  const flushed = { ...OPTIONS, differences: ['ftz'], runs: 40 };
  expect((await check(BOATS, flushed)).verdict).toBe('pass');
  expect((await check(BOATS, { ...flushed, exact: true })).failures).toMatchObject([
    { kind: 'desync', system: 'settle', differences: ['ftz'] },
  ]);
});

test('builds by GCC, by Clang and for ARM agree, and load each other', async () => {
  const report = await check(BUILDS, { ...OPTIONS, property: undefined, differences, runs: 10 });
  expect(report).toMatchObject({ verdict: 'pass', failures: [] });
  for (const name of differences)
    expect(report.subjects[0].differences[name].met).toBeGreaterThan(0);
});

test.each([
  ['contraction', 'arm', 'move', 'position'],
  ['sort-ties', 'libcxx', 'apply:judge', 'prizes'],
  ['uninitialised', 'stack-pattern', 'apply:judge', 'prizes'],
])('%s needs the build %s', async (defect, build, system, field) => {
  const needs = { differences: [build] };
  const { failures } = await check(BUILDS, { ...OPTIONS, ...needs, defect });
  expect(failures).toMatchObject([
    { kind: 'desync', system, path: expect.stringContaining(field), ...needs, caseData: needs },
  ]);
});
