import crypt from '../../models/examples/deep/crypt.js';
import guilds from '../../models/examples/deep/guilds.js';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureProgram } from '../../scripts/bench/measure-program.js';
import { LOCKCHECK, measureRun } from '../../scripts/bench/measure-run.js';

const SEEDS = [1, 2, 3, 4, 5];
const BLIND = ['--time', '150s', '--explore', '0'];

const fileOf = (game: string) => `models/examples/deep/${game}.ts`;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Ends with the first confirmed failure. */
async function search(game: string, defect: string, seed: number, budget: string[]) {
  const property = defect.startsWith('unsaved') ? 'snapshot-round-trip' : 'hash-equality';
  const words = ['--defect', defect, '--property', property, '--seed', `${seed}`, '--no-corpus'];
  const command = [LOCKCHECK, 'run', fileOf(game), ...words, ...budget];
  const { cpuSeconds, wasStopped: isFound } = await measureProgram(command, '0,1', /shrinking/);
  // The row takes long, so it shows each search.
  console.log(defect, seed, budget.join(' '), isFound ? 'found' : 'missed', cpuSeconds.toFixed(1));
  return { cpuSeconds, isFound };
}

/** A miss counts as endless when guided, and as the time spent when blind, so the ratio is a floor. */
export async function measure(folder: string): Promise<Comparison[]> {
  const [guided, blind]: number[][] = [[], []];
  const jobs = [crypt, guilds].flatMap(({ name, defects = {} }) =>
    SEEDS.map((seed) => ({ name, seed, defects: Object.keys(defects) })),
  );
  for (const { name, seed, defects } of jobs) {
    for (const defect of defects) {
      const { cpuSeconds, isFound } = await search(name, defect, seed, []);
      guided.push(isFound ? cpuSeconds : Infinity);
    }
  }
  for (const { name, seed, defects } of jobs) {
    // One run of the healthy game is a miss for every defect whose place it never reaches.
    const words = [fileOf(name), '--property', 'hash-equality', ...BLIND];
    const { cpuSeconds, report } = await measureRun(folder, words, '0,1', seed);
    const { probes } = report.subjects[0];
    console.log(name, seed, 'blind', report.runs, cpuSeconds.toFixed(1), probes);
    for (const defect of defects) {
      blind.push(
        probes[defect] ? (await search(name, defect, seed, BLIND)).cpuSeconds : cpuSeconds,
      );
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
