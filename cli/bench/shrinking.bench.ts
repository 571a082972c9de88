import type { Trial } from '../../harness/contract/scenario.js';
import { commandCount } from '../../harness/contract/scenario.js';
import { diagnose } from '../../harness/diagnose/diagnose.js';
import { explain } from '../../harness/diagnose/explain.js';
import type { Executor } from '../../harness/play/executor.js';
import { inWorkers } from '../../harness/play/executor.js';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { some } from '../../scripts/bench/size.js';
import { withWorkbench } from '../workbench.js';
import { blindScenarios } from './fixtures/blind-scenarios.js';
import { shrinkWithFastCheck } from './fixtures/shrink-with-fast-check.js';

const WORKERS = { workers: 2, timeoutMs: 5000 };
/** Two of the battle's defects for each property. */
const SAMPLE = Object.entries({
  'signed-zero-heading': 'hash-equality',
  'preview-draws-random': 'hash-equality',
  'unsaved-cursor': 'snapshot-round-trip',
  'rounded-save': 'snapshot-round-trip',
  'obstacles-unhashed': 'repair-convergence',
  'repair-skips-counter': 'repair-convergence',
});

async function costOf(
  executor: Executor,
  shrinking: () => Promise<{ trial: Trial; repeats?: number }>,
) {
  const playsBefore = executor.plays;
  const { trial, repeats = 0 } = await shrinking();
  const plays = executor.plays - playsBefore;
  return { plays, evaluations: plays + repeats, commands: commandCount(trial.scenario) };
}

async function firstFailure(executor: Executor, defect: string, property: string) {
  const options = { seed: 1, runs: 2000, defect };
  const { builder, scenarios } = await blindScenarios(executor.loaded, options);
  for (const [number, scenario] of scenarios) {
    const trial = builder.trialOf(scenario, property, number);
    const { failure } = await executor.play(trial, { isolation: 'warm' });
    if (failure) return explain(executor, failure, 'brief');
  }
  throw new Error(`The search did not find ${defect}.`);
}

async function shrinkBothWays(executor: Executor, defect: string, property: string) {
  const start = await firstFailure(executor, defect, property);
  return {
    own: await costOf(executor, () => diagnose(executor, start, {})),
    fastCheck: await costOf(executor, () => shrinkWithFastCheck(executor, start)),
  };
}

export function measure(): Promise<Comparison[]> {
  return withWorkbench(async (load) => {
    const costs: Awaited<ReturnType<typeof shrinkBothWays>>[] = [];
    await inWorkers(
      await load('battle'),
      WORKERS,
      some(SAMPLE.toReversed()),
      async ([defect, property], executor) =>
        costs.push(await shrinkBothWays(executor, defect, property)),
    );
    const totals = (key: 'plays' | 'evaluations' | 'commands', against = 'fast-check') => ({
      work: `Shrinking ${SAMPLE.length} planted defects`,
      against,
      measured: costs.reduce((sum, { own }) => sum + own[key], 0),
      baseline: costs.reduce((sum, { fastCheck }) => sum + fastCheck[key], 0),
    });
    const larger = costs.filter(({ own, fastCheck }) => own.commands > fastCheck.commands).length;
    return [
      { ...totals('evaluations'), unit: 'evaluations', atMost: 0.25 },
      { ...totals('plays', 'fast-check with no repeats'), unit: 'evaluations', atMost: 0.25 },
      { ...totals('commands'), unit: `commands left (larger cases: ${larger})`, atMost: 1 },
    ];
  });
}
