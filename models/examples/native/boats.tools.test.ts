import { expect, test, vi } from 'vitest';
import { check } from '../../../cli/library.js';
import { BUILD_DIFFERENCES } from '../../../harness/contract/differences.js';

// A default run compiles the game five times.
vi.setConfig({ testTimeout: 600_000 });

const BOATS = new URL('boats.ts', import.meta.url);
const OPTIONS = { seed: 1, explore: 0, workers: 1, corpus: false, property: 'hash-equality' };

test('the real flush-to-zero flag changes bits, which the fold hides', async () => {
  const flushed = { ...OPTIONS, differences: ['ftz'], runs: 40 };
  expect((await check(BOATS, flushed)).verdict).toBe('pass');
  expect((await check(BOATS, { ...flushed, exact: true })).failures).toMatchObject([
    { kind: 'desync', system: 'settle', differences: ['ftz'] },
  ]);
});

test('all builds agree by default, and load each other', async () => {
  const report = await check(BOATS, { ...OPTIONS, property: undefined, runs: 10 });
  expect(report).toMatchObject({ verdict: 'pass', failures: [], runs: 30 });
  for (const name of BUILD_DIFFERENCES)
    expect(report.subjects[0].differences[name].met).toBeGreaterThanOrEqual(10);
});

test.each([
  ['sort-ties', 'other-library', 'prizes', ['g++', 'clang++']],
  ['uninitialised', 'unset-locals', 'prizes', ['g++']],
  ['argument-order', 'other-compiler', 'Lane', ['g++', 'clang++']],
])('%s is blamed on %s alone', async (defect, build, field, programs) => {
  const needs = { differences: [build] };
  const { failures } = await check(BOATS, { ...OPTIONS, defect });
  expect(failures).toMatchObject([
    {
      kind: 'desync',
      system: 'apply:judge',
      path: expect.stringContaining(field),
      ...needs,
      caseData: { ...needs, requires: { programs } },
    },
  ]);
});

test('contraction needs ARM, and its case says what to install', async () => {
  const needs = { differences: ['arm-build'] };
  const programs = ['g++', 'aarch64-linux-gnu-g++', 'qemu-aarch64'];
  const { failures } = await check(BOATS, { ...OPTIONS, ...needs, defect: 'contraction' });
  expect(failures).toMatchObject([
    { system: 'move', ...needs, caseData: { requires: { programs } } },
  ]);
});
