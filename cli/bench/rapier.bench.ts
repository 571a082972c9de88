import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TrialBuilder } from '../../harness/generate/trial-builder.js';
import { batchesOf } from '../../harness/run/batches.js';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureProgram } from '../../scripts/bench/measure-program.js';
import { measureRun } from '../../scripts/bench/measure-run.js';
import { parseOptions } from '../check-options.js';
import { runSettings, SILENT } from '../run-settings.js';
import { withWorkbench } from '../workbench.js';

const SUBJECT = 'cli/bench/fixtures/rapier-200.ts';
const BARE = 'build/cli/bench/fixtures/step-bare.js';
const property = 'hash-equality';

export function measure(folder: string): Promise<Comparison[]> {
  return withWorkbench(async (load) => {
    const loaded = await load(SUBJECT);
    const [settings] = await runSettings(
      [loaded],
      parseOptions({ seed: 1, property, explore: 0 }),
      SILENT,
    );
    const source = new TrialBuilder(loaded, settings, []);
    const scenarios = [...batchesOf(settings)].flatMap((batch) =>
      Array.from(
        { length: batch.endScenario - batch.firstScenario },
        (_, index) => source.trialAt(batch, property, batch.firstScenario + index).scenario,
      ),
    );
    const scenariosPath = join(folder, 'scenarios.json');
    writeFileSync(scenariosPath, JSON.stringify(scenarios));

    const harness = await measureRun(folder, [SUBJECT, '--property', property, '--explore', '0']);
    const bare = await measureProgram([BARE, loaded.bundlePath, scenariosPath]);
    // Both sides played the same scenarios. Tick 0 is compared too.
    const ticks = scenarios.reduce((sum, { ticks }) => sum + ticks + 1, 0);
    assert.equal(harness.report.ticksCompared, ticks);
    return [
      {
        work: 'Rapier with 200 bodies under the harness',
        against: 'the same two worlds stepped bare',
        unit: 'CPU-seconds',
        measured: harness.cpuSeconds,
        baseline: bare.cpuSeconds,
        atMost: 1.8,
      },
    ];
  });
}
