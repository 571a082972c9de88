import { commandCount } from '../../harness/contract/scenario.js';
import type { Trial } from '../../harness/contract/trial.js';
import { shrink } from '../../harness/diagnose/shrink/shrink.js';
import type { Table } from '../../harness/play/table.js';
import { inLanes } from '../../harness/run/lanes.js';
import { outlined } from '../../harness/run/reduce.js';
import { Search } from '../../harness/run/search.js';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { parseOptions } from '../check-options.js';
import { runSettings, SILENT } from '../run-settings.js';
import { withWorkbench } from '../workbench.js';
import { shrinkWithFastCheck } from './fixtures/shrink-with-fast-check.js';

const LANES = { workers: 2, timeoutMs: 5000 };
/** Two of the battle's defects for each property. */
const SAMPLE = Object.entries({
  'signed-zero-heading': 'hash-equality',
  'preview-draws-random': 'hash-equality',
  'unsaved-cursor': 'snapshot-round-trip',
  'rounded-save': 'snapshot-round-trip',
  'obstacles-unhashed': 'repair-convergence',
  'repair-skips-counter': 'repair-convergence',
});

async function costOf(table: Table, shrinking: () => Promise<{ trial: Trial; repeats?: number }>) {
  const playsBefore = table.plays;
  const { trial, repeats = 0 } = await shrinking();
  const plays = table.plays - playsBefore;
  return { plays, evaluations: plays + repeats, commands: commandCount(trial.scenario) };
}

async function shrinkBothWays(table: Table, defect: string, property: string) {
  const options = parseOptions({ seed: 1, runs: 2000, workers: 1, defect, property });
  const [settings] = await runSettings([table.loaded], options, SILENT);
  const search = new Search(table.loaded, settings, []);
  await search.run();
  const found = search.firstFailures.get(property);
  if (!found) throw new Error(`The search did not find ${defect}.`);
  const start = await outlined(table, found.verified);
  return {
    own: await costOf(table, () => shrink(table, start, { signal: undefined })),
    fastCheck: await costOf(table, () => shrinkWithFastCheck(table, start)),
  };
}

export function measure(): Promise<Comparison[]> {
  return withWorkbench(async (load) => {
    const costs: Awaited<ReturnType<typeof shrinkBothWays>>[] = [];
    await inLanes(await load('battle'), LANES, SAMPLE, async ([defect, property], table) =>
      costs.push(await shrinkBothWays(table, defect, property)),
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
