import crypt from '../../models/examples/deep/crypt.js';
import guilds from '../../models/examples/deep/guilds.js';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureProgram } from '../../scripts/bench/measure-program.js';
import { LOCKCHECK } from '../../scripts/bench/measure-run.js';

const SEEDS = [1, 2, 3, 4, 5];
const GUIDED = ['--runs', '200'];
const BLIND = ['--runs', '2000', '--explore', '0'];
const DEFECTS = [crypt, guilds].flatMap(({ name, defects = {} }) =>
  Object.keys(defects).map((defect) => ({ file: `models/examples/deep/${name}.ts`, defect })),
);

async function search({ file, defect }: (typeof DEFECTS)[number], seed: number, budget: string[]) {
  const property = defect.startsWith('unsaved') ? 'snapshot-round-trip' : 'hash-equality';
  const words = ['--defect', defect, '--property', property, '--seed', `${seed}`, '--no-corpus'];
  const command = [LOCKCHECK, 'run', file, ...words, ...budget];
  const { cpuSeconds, output } = await measureProgram(command, '0,1', [0, 1]);
  const isFound = /^FAIL/m.test(output);
  // The row takes long, so it shows each search.
  console.log(defect, seed, budget.join(' '), isFound ? 'found' : 'missed', cpuSeconds.toFixed(1));
  return { cpuSeconds, isFound };
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A miss counts as endless when guided, and as the time spent when blind, so the ratio is a floor. */
export async function measure(): Promise<Comparison[]> {
  const [guided, blind]: number[][] = [[], []];
  for (const seed of SEEDS) {
    for (const defect of DEFECTS) {
      const { cpuSeconds, isFound } = await search(defect, seed, GUIDED);
      guided.push(isFound ? cpuSeconds : Infinity);
      blind.push((await search(defect, seed, BLIND)).cpuSeconds);
    }
  }
  return [
    {
      work: 'Blind play, to the first deep failure',
      against: 'the guided search',
      unit: 'CPU-seconds',
      measured: median(blind),
      baseline: median(guided),
      atLeast: 20,
    },
  ];
}
