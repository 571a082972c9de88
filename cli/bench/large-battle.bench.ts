import assert from 'node:assert/strict';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureRun } from '../../scripts/bench/measure-run.js';

export async function measure(folder: string): Promise<Comparison[]> {
  const words = [
    'models/examples/battle/large.ts',
    '--runs',
    '2',
    '--workers',
    '1',
    '--timeout',
    '60s',
  ];
  const { report, peakMegabytes, wallSeconds } = await measureRun(folder, words);
  const statuses = report.subjects[0].properties.map(({ status }) => status);
  assert.deepEqual(statuses, ['passed', 'passed', 'passed']);
  return [
    {
      work: `10,000 agents through three properties, in ${wallSeconds.toFixed(0)} s`,
      against: 'the limit',
      unit: 'MB in all processes',
      measured: peakMegabytes,
      baseline: 2000,
      atMost: 1,
    },
  ];
}
