import type { Peer, Simulation } from '../../harness/contract/index.js';
import type { PlayableSubject } from '../../harness/play/executor.js';
import type { Comparison } from '../../scripts/bench/comparison.js';
import { timeToFailure } from '../../scripts/bench/measure-run.js';
import { sized, some } from '../../scripts/bench/size.js';
import { withWorkbench } from '../workbench.js';
import { blindScenarios } from './fixtures/blind-scenarios.js';

const GAMES = some(['guilds', 'crypt']).map((name) => `models/examples/deep/${name}.ts`);
const SEEDS = some([1, 2, 3, 4, 5]);
/** 150 times the scenarios of a default run. */
const BLIND_SCENARIOS = sized(30_000);

/**
 * The defects whose place blind play reaches, which a failure needs. Its scenarios are played on one
 * bare simulation, since comparing them all would take hours.
 */
async function reachedBlindly(loaded: PlayableSubject, seed: number): Promise<Set<string>> {
  const places = new Set<string>();
  const reached = (place: string) => void places.add(place);
  const { scenarios } = await blindScenarios(loaded, { seed, runs: BLIND_SCENARIOS });
  for (const [, scenario] of scenarios) {
    const { commands, ticks } = scenario;
    const game = loaded.subject.create({ seed: scenario.seed, reached } as Peer) as Simulation;
    for (let tick = 1, next = 0; tick <= ticks; tick++) {
      while (commands[next]?.tick === tick) game.apply(commands[next++]);
      game.step();
    }
  }
  return places;
}

export function measure(): Promise<Comparison[]> {
  return withWorkbench(async (load) => {
    const found = { guided: 0, blind: 0, searches: 0 };
    for (const file of GAMES) {
      const loaded = await load(file);
      for (const seed of SEEDS) {
        const places = await reachedBlindly(loaded, seed);
        for (const defect of some(Object.keys(loaded.subject.defects ?? {}), 0)) {
          const property = defect.startsWith('unsaved') ? 'snapshot-round-trip' : 'hash-equality';
          const seconds = await timeToFailure(
            [file, '--defect', defect, '--property', property],
            seed,
          );
          found.searches++;
          found.guided += +(seconds < Infinity);
          found.blind += +places.has(defect);
          // The row takes long, so it shows each search.
          console.log(defect, { seed, seconds, isReachedBlindly: places.has(defect) });
        }
      }
    }
    return [
      {
        work: `Default runs that find a deep defect, of ${found.searches}`,
        against: `${BLIND_SCENARIOS} blind scenarios that reach its place`,
        unit: 'searches',
        measured: found.guided,
        baseline: found.blind,
        atLeast: 1,
      },
    ];
  });
}
