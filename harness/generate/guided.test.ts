import { expect, test } from 'vitest';
import { withExecutor } from '../play/executor.js';
import { inProcess, settingsOf } from '../run/testing/in-process.js';
import { GuidedSource } from './guided.js';
import { TrialBuilder } from './trial-builder.js';

test.each([
  ['while exploring', 1],
  ['in a quiet match', 2 ** 15],
])('a throw %s is compared, though the budgets are spent', async (_, lastTick) => {
  const loaded = inProcess({
    commands: {},
    create() {
      let tick = 0;
      const step = () => ++tick === lastTick && expect.unreachable();
      return { apply() {}, step, state: () => ({ gold: 0 }) };
    },
  });
  const budget = { scenarios: 1, work: Infinity };
  const source = new GuidedSource(new TrialBuilder(loaded, settingsOf(), false), () => budget, []);
  const batch = { number: 0, firstScenario: 0, endScenario: 9, work: 1 };
  await withExecutor(loaded, 5000, async (executor) => {
    const run = { executor, wants: () => true, spent: () => 1, timesMet: () => 0, count() {} };
    const found = [];
    for await (const numbered of source.scenarios(batch, run)) found.push(numbered);
    expect(found[0]).toMatchObject({ isUrgent: true, scenario: { ticks: lastTick } });
  });
});
