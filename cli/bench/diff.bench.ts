import { appendFileSync, copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestState } from '../../harness/state/state-reader.js';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureProgram } from '../../scripts/bench/measure-program.js';
import { LOCKCHECK } from '../../scripts/bench/measure-run.js';
import { March } from './fixtures/march.js';

const TICKS_PER_STATE = 100;

/** Compares two equal traces, which must be read to the end. Hashes and states both weigh in them. */
function measureDiff(folder: string, megabytes: number) {
  const [first, second] = ['a', 'b'].map((peer) => join(folder, `${peer}${megabytes}.jsonl`));
  const game = new March(1);
  for (let tick = 0, bytes = 0; bytes < megabytes * 1e6; tick += TICKS_PER_STATE) {
    game.step();
    const state = game.state();
    const { digest } = digestState(state, { exact: false });
    const lines = Array.from({ length: TICKS_PER_STATE }, (_, index) => {
      const line = { tick: tick + index, hash: digest - index };
      return `${JSON.stringify(index === 0 ? { ...line, state } : line)}\n`;
    }).join('');
    appendFileSync(first, lines);
    bytes += lines.length;
  }
  copyFileSync(first, second);
  return measureProgram([LOCKCHECK, 'diff', first, second]);
}

export async function measure(folder: string): Promise<Comparison[]> {
  const small = await measureDiff(folder, 20);
  const large = await measureDiff(folder, 200);
  const sides = { work: 'diff of 200 MB traces', against: '20 MB' };
  return [
    {
      ...sides,
      unit: 'CPU-seconds',
      measured: large.cpuSeconds,
      baseline: small.cpuSeconds,
      atMost: 11,
    },
    {
      ...sides,
      unit: 'MB',
      measured: large.peakMegabytes,
      baseline: small.peakMegabytes,
      atMost: 1.2,
    },
  ];
}
