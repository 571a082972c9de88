import { expect, test } from 'vitest';
import { checkSkirmish, onlyFailure } from './fixtures/check-skirmish.js';

const failureOf = (defect, options?) => onlyFailure('hash-equality', defect, options);

test('a correct game passes every property under every default difference', async () => {
  const report = await checkSkirmish({ differences: undefined });
  expect(report).toMatchObject({ verdict: 'pass', runs: 90, failures: [] });
  expect(report.subjects[0].properties.map(({ status }) => status)).toEqual(
    Array(3).fill('passed'),
  );
  expect(report.subjects[0].faults.repaired).toBeGreaterThan(0);
});

test('a desync is shrunk to its least commands, values and differences, and explained', async () => {
  const failure = await failureOf('favours-local-player');
  expect(failure).toMatchObject({
    kind: 'desync',
    tick: 1,
    path: 'units.unit#1.health',
    system: 'damage',
    differences: ['local-player'],
    commands: 2,
    hashNoticedTick: 1,
    values: [
      { side: 'peer 0', text: '99' },
      { side: 'peer 1', text: '96' },
    ],
  });
  expect(failure.caseData.commands.map(({ args }) => args)).toEqual([
    { id: 'unit#1', x: 0 },
    { attacker: 'unit#1', target: 'unit#1', power: 41 },
  ]);
});

test('a hash that covers what frames write is hash-only', async () => {
  expect(await failureOf('hashes-frames')).toMatchObject({
    kind: 'hash-only',
    path: null,
    system: 'frame',
    differences: ['frames'],
    commands: 1,
  });
});

test('the sign of zero counts only when bits are compared', async () => {
  const folded = await checkSkirmish({ property: 'hash-equality', defect: 'negative-zero' });
  expect(folded.verdict).toBe('pass');
  const failure = await failureOf('negative-zero', { exact: true });
  expect(failure).toMatchObject({ path: 'drift', system: 'move', hashNoticedTick: null });
  expect(failure.values.map(({ bits }) => bits)).toEqual([
    '0x0000000000000000',
    '0x8000000000000000',
  ]);
});

test('a throw that follows a desync is reported as the desync', async () => {
  expect(await failureOf('throws-after-desync')).toMatchObject({ kind: 'desync', tick: 1 });
});

test('a divergence that another property meets is a hash-equality failure', async () => {
  const property = ['snapshot-round-trip', 'repair-convergence'];
  const { failures, subjects } = await checkSkirmish({ property, defect: 'favours-local-player' });
  expect(failures).toMatchObject([{ property: 'hash-equality', kind: 'desync', commands: 2 }]);
  expect(subjects[0].properties.map(({ status }) => status)).toEqual(['stopped', 'stopped']);
});

test('module state needs an earlier match, which is shrunk too', async () => {
  const failure = await failureOf('module-counter');
  expect(failure).toMatchObject({ differences: ['history'], system: 'apply:spawn', commands: 2 });
  expect(failure.caseData.history).toHaveLength(1);
});

test('a failure that only used peers show gets their matches as its history', async () => {
  const failure = await failureOf('throws-in-tenth-match');
  expect(failure).toMatchObject({ kind: 'crash', differences: ['history'], commands: 1 });
  expect(failure.caseData.history).toHaveLength(9);
});

test('module state is no failure where history is not to be tolerated', async () => {
  const options = {
    property: 'hash-equality',
    defect: 'throws-in-tenth-match',
    differences: 'none',
  };
  expect(await checkSkirmish(options)).toMatchObject({ verdict: 'pass', runs: 30 });
});
