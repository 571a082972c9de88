import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../harness/run/report-schema.js';
import { type Measurement, measureProgram } from './measure-program.js';

import { sized } from './size.js';

export const LOCKCHECK = 'dist/cli/main.js';

/** One `lockcheck run` of the built package, with seed 1 and no corpus. */
export async function measureRun(
  folder: string,
  words: string[],
  cores?: string,
): Promise<Measurement & { report: Report }> {
  const json = join(folder, 'report.json');
  const command = [LOCKCHECK, 'run', ...words, '--seed', '1', '--no-corpus', '--json', json];
  const measurement = await measureProgram(command, cores);
  return { ...measurement, report: JSON.parse(readFileSync(json, 'utf8')) };
}

/** CPU-seconds to the first confirmed failure of a run. A miss counts as endless. */
export async function timeToFailure(words: string[], seed: number): Promise<number> {
  const command = [LOCKCHECK, 'run', ...words, '--seed', `${seed}`, '--no-corpus'];
  const { cpuSeconds, wasStopped } = await measureProgram(command, '0,1', /shrinking/);
  return wasStopped ? cpuSeconds : Infinity;
}

/** The arguments for `hash-equality` on the game of 200 plain objects, played blindly. */
export function plainGame(runs: number): string[] {
  return [
    'cli/bench/fixtures/march-subject.ts',
    '--property',
    'hash-equality',
    '--runs',
    `${sized(runs)}`,
    '--explore',
    '0',
  ];
}
