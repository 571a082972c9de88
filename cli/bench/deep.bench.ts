import type { Peer, Simulation } from '../../harness/contract/index.js';
import { BlindSource } from '../../harness/generate/blind.js';
import { TrialBuilder } from '../../harness/generate/trial-builder.js';
import type { PlayableSubject } from '../../harness/play/executor.js';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { measureProgram } from '../../scripts/bench/measure-program.js';
import { LOCKCHECK, measureRun } from '../../scripts/bench/measure-run.js';
import { withWorkbench } from '../workbench.js';

const GAMES = ['crypt', 'guilds'].map((name) => `models/examples/deep/${name}.ts`);
const SEEDS = [1, 2, 3, 4, 5];
const PLAIN = 'hash-equality';
const BLIND_SCENARIOS_MAX = 30_000;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** CPU-seconds to the first confirmed failure of a default run. A miss counts as endless. */
async function timeGuided(file: string, defect: string, seed: number): Promise<number> {
  const property = defect.startsWith('unsaved') ? 'snapshot-round-trip' : PLAIN;
  const words = ['--defect', defect, '--property', property, '--seed', `${seed}`, '--no-corpus'];
  const command = [LOCKCHECK, 'run', file, ...words];
  const { cpuSeconds, wasStopped } = await measureProgram(command, '0,1', /shrinking/);
  return wasStopped ? cpuSeconds : Infinity;
}

/**
 * Defect → how many of blind play's scenarios it takes to reach its place, which a failure needs.
 * They are played on one bare simulation, since comparing them all would take hours.
 */
async function countBlind(loaded: PlayableSubject, seed: number): Promise<Map<string, number>> {
  const settings = { seed, timeoutMs: 60_000, properties: [PLAIN], differences: [] };
  const trialSettings = { ...settings, defect: undefined, exact: false, engine: undefined };
  const source = new BlindSource(new TrialBuilder(loaded, trialSettings, []));
  const batch = { number: 0, firstScenario: 0, endScenario: BLIND_SCENARIOS_MAX };
  const run = { wants: async () => true, count() {}, warn() {} };
  const counts = new Map<string, number>();
  for await (const { trial, scenario } of source.trials(batch, run)) {
    const reached = (place: string) => void counts.set(place, counts.get(place) ?? scenario + 1);
    const { commands, ticks } = trial.scenario;
    const game = loaded.subject.create({
      seed: trial.scenario.seed,
      reached,
    } as Peer) as Simulation;
    for (let tick = 1, next = 0; tick <= ticks; tick++) {
      while (commands[next]?.tick === tick) game.apply?.(commands[next++]);
      game.step();
    }
  }
  return counts;
}

/** The CPU-seconds that one more blind scenario adds to a run. */
async function timeBlindScenario(folder: string, file: string): Promise<number> {
  const secondsFor = async (runs: number) => {
    const words = [file, '--property', PLAIN, '--explore', '0', '--runs', `${runs}`];
    return (await measureRun(folder, words)).cpuSeconds;
  };
  return ((await secondsFor(1000)) - (await secondsFor(200))) / 800;
}

/** A blind miss counts as the scenarios that were tried, so the ratio is a floor. */
export function measure(folder: string): Promise<Comparison[]> {
  return withWorkbench(async (load) => {
    const [guided, blind]: number[][] = [[], []];
    for (const file of GAMES) {
      const loaded = await load(file);
      const secondsEach = await timeBlindScenario(folder, file);
      const counts = await Promise.all(SEEDS.map((seed) => countBlind(loaded, seed)));
      for (const defect of Object.keys(loaded.subject.defects ?? {})) {
        for (const [at, seed] of SEEDS.entries()) {
          const scenarios = counts[at].get(defect);
          blind.push(secondsEach * (scenarios ?? BLIND_SCENARIOS_MAX));
          guided.push(await timeGuided(file, defect, seed));
          // The row takes long, so it shows each search.
          console.log(defect, { seed, guided: guided.at(-1), blind: blind.at(-1), scenarios });
        }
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
  });
}
