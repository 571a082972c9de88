import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureRun } from '../../scripts/bench/measure-run.js';
import { sized } from '../../scripts/bench/size.js';

const GAME = 'cli/bench/fixtures';

/** The game has no snapshots, so each run checks one property. The earlier version is a copy, so that no git is needed. */
export async function measure(folder: string): Promise<Comparison[]> {
  const earlier = join(folder, 'earlier');
  cpSync(GAME, join(earlier, GAME), { recursive: true });
  const words = [`${GAME}/march-subject.ts`, '--runs', `${sized(200)}`];
  const plain = await measureRun(folder, [...words, '--property', 'hash-equality']);
  const against = await measureRun(folder, [...words, '--against', earlier]);
  return [
    {
      work: '200 moving units, against an earlier version',
      against: 'a plain run of hash-equality',
      unit: 'CPU-seconds',
      measured: against.cpuSeconds,
      baseline: plain.cpuSeconds,
      atMost: 1.3,
    },
  ];
}
