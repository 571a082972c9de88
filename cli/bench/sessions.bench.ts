import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureProgram } from '../../scripts/bench/measure-program.js';
import { measureRun } from '../../scripts/bench/measure-run.js';
import { sized, some } from '../../scripts/bench/size.js';

const BARE = 'build/cli/bench/fixtures/convoy-bare.js';

const subjectFor = (peers: number) => `import * as fc from 'fast-check';
import { convoy } from ${JSON.stringify(resolve('cli/bench/fixtures/convoy.ts'))};
export default {
  name: 'convoy',
  session: { peers: [${peers}, ${peers}] },
  inputs: { pad: fc.nat(3) },
  create(peer) {
    const game = convoy(peer);
    return { ...game, step() { peer.reached('step'); game.step(); } };
  },
};`;

export async function measure(folder: string): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const peers of some([2, 4, 8])) {
    const subject = join(folder, `convoy-${peers}.js`);
    writeFileSync(subject, subjectFor(peers));
    const harness = await measureRun(folder, [subject, '--runs', `${sized(1000)}`]);
    const ticks = Math.round(harness.report.subjects[0].probes.step / peers);
    const bare = await measureProgram([BARE, `${peers}`, `${ticks}`]);
    comparisons.push({
      work: `a session of ${peers} peers in lockstep, 1,000 scenarios`,
      against: 'the same peers called bare in one process',
      unit: 'ticks per CPU-second',
      measured: ticks / harness.cpuSeconds,
      baseline: ticks / bare.cpuSeconds,
      atLeast: 0.33,
    });
  }
  return comparisons;
}
