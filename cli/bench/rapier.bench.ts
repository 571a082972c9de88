import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureProgram } from '../../scripts/bench/measure-program.js';
import { measureRun } from '../../scripts/bench/measure-run.js';
import { withWorkbench } from '../workbench.js';
import { blindScenarios } from './fixtures/blind-scenarios.js';

const SUBJECT = 'cli/bench/fixtures/rapier-200.ts';
const BARE = 'build/cli/bench/fixtures/step-bare.js';
const RUNS = 200;

export function measure(folder: string): Promise<Comparison[]> {
  return withWorkbench(async (load) => {
    const loaded = await load(SUBJECT);
    const blind = await blindScenarios(loaded, { seed: 1, runs: RUNS });
    const scenarios = Array.from(blind.scenarios, ([, scenario]) => scenario);
    const scenariosPath = join(folder, 'scenarios.json');
    writeFileSync(scenariosPath, JSON.stringify(scenarios));

    const harness = await measureRun(folder, [
      SUBJECT,
      '--property',
      'hash-equality',
      '--explore',
      '0',
      '--runs',
      `${RUNS}`,
    ]);
    const bare = await measureProgram([BARE, loaded.bundlePath, scenariosPath]);
    // Both sides played the same scenarios. Tick 0 is compared too.
    const ticks = scenarios.reduce((sum, { ticks }) => sum + ticks + 1, 0);
    assert.equal(harness.report.ticksPlayed, ticks);
    return [
      {
        work: 'Rapier with 200 bodies under the harness',
        against: 'the same two worlds stepped bare',
        unit: 'CPU-seconds',
        measured: harness.cpuSeconds,
        baseline: bare.cpuSeconds,
        atMost: 2,
      },
    ];
  });
}
