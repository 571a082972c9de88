import { expect, test } from 'vitest';
import { onlyFailure } from './fixtures/check-skirmish.js';

const failureOf = (defect) =>
  onlyFailure('snapshot-round-trip', defect, { differences: 'none', runs: 200 });
const destinationOf = ({ caseData }) => caseData.plan.restores.map(({ into }) => into).join();

test('a field that the snapshot forgets differs at once', async () => {
  const failure = await failureOf('forgets-burn');
  expect(failure).toMatchObject({
    kind: 'desync',
    path: 'units.unit#1.burn',
    system: 'restore',
    commands: 2,
  });
  expect(failure.values[1]).toMatchObject({ side: expect.stringContaining('restored'), text: '0' });
  expect(destinationOf(failure)).toBe('new');
  expect(failure.message).toBeUndefined();
});

test('hidden state that the snapshot forgets shows on a later tick', async () => {
  const failure = await failureOf('forgets-hidden-charge');
  expect(failure).toMatchObject({ path: 'units.unit#1.x', system: 'move', commands: 2 });
  const [{ tick }] = failure.caseData.plan.restores;
  expect(failure.tick).toBeGreaterThan(tick);
  expect(failure.message).toContain(
    `restore at tick ${tick} lost something that state() does not show`,
  );
});

test('what a used simulation keeps shows only in a rollback', async () => {
  const failure = await failureOf('keeps-extras');
  expect(failure).toMatchObject({ path: 'units.unit#1', system: 'restore', commands: 1 });
  expect(destinationOf(failure)).toMatch(/^(ahead|elsewhere)$/);
});

test('what a restore takes from the module shows only in a late join', async () => {
  const failure = await failureOf('needs-module-state');
  expect(failure).toMatchObject({ path: 'units.unit#1.serial', commands: 1 });
  expect(destinationOf(failure)).toBe('late-join');
});

test('taking a snapshot must change nothing', async () => {
  expect(await failureOf('snapshot-heals')).toMatchObject({
    path: 'units.unit#1.burn',
    system: 'snapshot',
  });
});
