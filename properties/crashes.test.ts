import { expect, test } from 'vitest';
import { onlyFailure } from './fixtures/check-skirmish.js';

const failureOf = (defect, options?) =>
  onlyFailure('hash-equality', defect, { differences: 'none', ...options });

test('a throw is a shrunk crash, with its place in the source', async () => {
  const failure = await failureOf('throws', { differences: ['history'] });
  expect(failure).toMatchObject({
    kind: 'crash',
    tick: 1,
    system: 'step',
    commands: 2,
    differences: [],
  });
  expect(failure.message).toContain('RangeError: burnt out');
  expect(failure.thrownAt.file).toBe('properties/fixtures/skirmish.ts');
});

test.each([
  ['throws-in-create', 'create', 0, 'no map'],
  ['throws-in-dispose', 'dispose', 1, 'still in use'],
  ['exits', 'step', 2, 'status 7'],
])('%s is a crash in %s', async (defect, system, commands, message) => {
  const failure = await failureOf(defect);
  expect(failure).toMatchObject({ kind: 'crash', system, commands });
  expect(failure.message).toContain(message);
});

test('a rejection that nobody handles is a crash', async () => {
  const failure = await failureOf('rejects-later');
  expect(failure).toMatchObject({ kind: 'crash', commands: 2 });
  expect(failure.message).toContain('lost promise');
});

test.concurrent.each(['loops', 'never-resolves'])(
  'a step that %s is a shrunk hang',
  async (defect) => {
    const failure = await failureOf(defect, { timeout: '700ms' });
    expect(failure).toMatchObject({ kind: 'hang', tick: 1, system: 'step', commands: 2 });
  },
);
