import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { buildProgram } from '../../harness/drivers/native/toolchains.js';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureRun } from '../../scripts/bench/measure-run.js';
import { usageOfTree } from '../../scripts/bench/process-tree.js';

const WORDS = ['cli/bench/fixtures/bodies.ts', '--property', 'hash-equality'];

export async function measure(folder: string): Promise<Comparison[]> {
  const program = await buildProgram({ sources: [resolve('cli/bench/fixtures/bodies.cpp')] });
  // The first run on a machine builds the preloaded library and the locales.
  await measureRun(folder, [...WORDS, '--runs', '1']);
  const { cpuSeconds, report } = await measureRun(folder, WORDS);

  // Tick 0 is compared too.
  const words = [2 * report.runs, 2 * (report.ticksCompared - report.runs)].map(String);
  const before = usageOfTree(process.pid).cpuSeconds;
  execFileSync(program, words);
  return [
    {
      work: 'A C++ world of 2,000 bodies under the harness',
      against: 'as many ticks of two worlds, bare',
      unit: 'CPU-seconds',
      measured: cpuSeconds,
      baseline: usageOfTree(process.pid).cpuSeconds - before,
      atMost: 2,
    },
  ];
}
