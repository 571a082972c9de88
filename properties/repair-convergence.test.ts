import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { check } from '../cli/library.js';
import { describeFailure } from '../harness/report/describe-failure.js';
import { searchInProcess } from '../harness/run/testing/in-process.js';
import { checkSkirmish, onlyFailure } from './fixtures/check-skirmish.js';

const options = { property: 'repair-convergence', differences: 'none', runs: 40 };
const failureOf = (defect) => onlyFailure(options.property, defect, options);

test('a fault that the hash cannot see is a blind spot', async () => {
  const failure = await failureOf('hash-misses-health');
  expect(failure).toMatchObject({ kind: 'blind-spot', commands: 2 });
  expect(failure.path).toMatch(/^units\.unit#1\.(burn|health)$/);
  expect(describeFailure(failure)).toMatch(/remedy +Make hash\(\) read this value/);
  expect(failure.caseData.commands[1]).toMatchObject({ type: 'attack', fault: 'missed' });
});

test('a blind spot that the subject declares is counted, and passes', async () => {
  const subject = new URL('fixtures/known-blind-spot.ts', import.meta.url);
  const { verdict, subjects } = await check(subject, { ...options, seed: 1, corpus: false });
  expect(verdict).toBe('pass');
  expect(subjects[0].faults.knownBlindSpots).toBeGreaterThan(0);
  expect(subjects[0].blindSpots['units.*.burn'].faults).toBeGreaterThan(0);
});

test('a repair that leaves a difference does not converge', async () => {
  expect(await failureOf('forgets-burn')).toMatchObject({
    kind: 'no-convergence',
    pattern: 'units.*.burn',
    system: 'restore',
  });
});

test('faults that leave no difference are counted apart from those that are repaired', async () => {
  const { faults } = (await checkSkirmish(options)).subjects[0];
  expect(faults.ineffective).toBeGreaterThan(0);
  expect(faults.repaired).toBeGreaterThan(0);
  expect(faults.ineffective + faults.repaired).toBe(40);
});

test('a fault that changes only the order of a Set is no blind spot', async () => {
  const create = () => {
    const recent = new Set([0, 1, 2]);
    return {
      apply: ({ args }) => recent.delete(args) && recent.add(args),
      step() {},
      state: () => ({ recent }),
      hash: () => recent.size,
    };
  };
  const game = { ticks: 9, commands: { touch: fc.nat(2) }, create };
  const { totals } = await searchInProcess(game, { properties: [options.property] });
  expect(totals.faults).toMatchObject({ ineffective: 20, knownBlindSpots: 0 });
});
