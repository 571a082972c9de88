import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, it } from 'vitest';
import { openWorkbench } from '../../cli/workbench.js';
import { Executor } from '../../harness/play/executor.js';
import { faults } from './session/faults.js';
import terrain from './subject.js';
import { LIMITS, SETTINGS } from './testing/pair.js';

const workbench = await openWorkbench();
const heedlessPath = fileURLToPath(new URL('fixtures/heedless-subject.ts', import.meta.url));
const sound = new Executor(await workbench.load('terrain'), 60_000);
const heedless = new Executor(await workbench.load(heedlessPath), 60_000);

afterAll(async () => {
  for (const executor of [sound, heedless]) executor.close();
  await workbench.close();
});

const AT_ONCE = { recordsPerTick: 1000, pageDelayTicks: 0, pageTiles: 0 };
const SPOT = { xMm: 6000, yMm: 6000 };

const at = (tick, type, args) => ({ tick, type, args });
const stroke = (tick, author = 0) =>
  at(tick, 'beginStroke', {
    ...{ id: `stroke#${author}`, author, brush: 'raise', ...SPOT, radiusMm: 5000, strength: 1000 },
    ...{ level: 0, mask: 0, dxMm: 0, dyMm: 0, furtherSteps: 0 },
  });
const patch = (tick) => at(tick, 'patch', { author: 0, ...SPOT, width: 1, height: 1, code: -5 });
const feature = (tick, undoesCopy = false) =>
  at(tick, 'addFeature', {
    ...{ id: 'feature#1', ...SPOT, radiusMm: 0, isProtected: true },
    ...{ abandonedIds: 0, undoesCopy },
  });
const joiner = { limits: { ...LIMITS, keepOutMarginMm: 3000 }, pageTiles: 0, useCache: true };
const joinAt = (tick) => ({ tick, joiner });
const faultAt = (tick, type) => ({ faults: [at(tick, type, { index: 0 })] });

function play(executor, { property, plan = null, commands = [], defect, differences = [] }) {
  const scenario = {
    seed: 1,
    setup: { world: SETTINGS, limits: LIMITS, replica: { limits: LIMITS, ...AT_ONCE } },
    ticks: 35,
    commands,
    differences,
    ...{ environment: {}, localCommands: [], frames: [[]], history: [], faults: [], delays: [] },
  };
  return executor.play({ property, scenario, plan, defect, exact: false }, { isolation: 'warm' });
}

const SITUATIONS = [
  ['joiner-own-limits', 'late-join', joinAt(1), [feature(5), stroke(6)]],
  ['joiner-own-limits', 'same-head', { pageTiles: 1 }, [at(1, 'join', joiner)]],
  ['join-off-by-one', 'late-join', joinAt(1), [patch(1)]],
  ['strokes-not-resumed', 'late-join', joinAt(5), [stroke(1, 0), stroke(1, 1)]],
  ['burnt-ids-forgotten', 'late-join', joinAt(5), [feature(1, true)]],
  ['repair-keeps-digest', 'fault-recovery', faultAt(1, 'garbleStep'), [stroke(1)]],
  [
    'features-jump-queue',
    'schedule-independence',
    { ...AT_ONCE, pageTiles: 1, delays: [] },
    [stroke(1), feature(1)],
  ],
];

describe('planted defects', () => {
  it('all have a situation below', () => {
    expect(new Set(SITUATIONS.map(([defect]) => defect))).toEqual(
      new Set(Object.keys(terrain.defects)),
    );
  });

  it.each(SITUATIONS)(
    '%s fails %s, which holds without it',
    async (defect, property, plan, commands) => {
      const trial = { property, plan, commands };
      expect((await play(sound, trial)).failure).toBeUndefined();
      expect((await play(sound, { ...trial, defect })).failure).toMatchObject({
        kind: property === 'fault-recovery' ? 'no-convergence' : 'desync',
      });
      expect((await play(sound, { property: 'hash-equality', defect })).failure).toBeUndefined();
    },
  );
});

describe('fault-recovery', () => {
  it.each(Object.keys(faults))('holds for %s, which takes a recovery', async (type) => {
    const commands = [stroke(2), feature(2), { ...patch(2), args: { ...patch(2).args, xMm: 0 } }];
    const trial = { property: 'fault-recovery', plan: faultAt(1, type), commands };
    const { failure, logs } = await play(sound, trial);
    expect(failure).toBeUndefined();
    expect(logs[1].some(({ detected }) => detected)).toBe(true);
  });

  it.each([
    [
      'late',
      {
        message: expect.stringMatching(
          /flipCode.* by a repair of its tiles.\nIt was due by tick \d+/,
        ),
      },
    ],
    ['never', { between: expect.any(Array) }],
  ])('fails if the recovery comes %s', async (defect, expected) => {
    const trial = { property: 'fault-recovery', plan: faultAt(1, 'flipCode'), defect };
    const { failure } = await play(heedless, trial);
    expect(failure).toMatchObject({ kind: 'no-convergence', ...expected });
  });
});

it('desyncs when the second peer rounds toward zero', async () => {
  const dab = stroke(1);
  const commands = [{ ...dab, args: { ...dab.args, mask: null } }];
  const trial = { property: 'hash-equality', commands, differences: ['rounding'] };
  expect((await play(sound, trial)).failure).toMatchObject({ kind: 'desync' });
});
