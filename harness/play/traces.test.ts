import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Dice } from '../contract/dice.js';
import { generateScenario } from '../generate/generate-scenario.js';
import { inProcess } from '../run/testing/in-process.js';
import { withExecutor } from './executor.js';

const TICKS = 2000;
const SHARED = { isolation: 'warm', sharesTraces: true };

/** Plays trials of one match, and gives the steps that each peer made in each. */
async function stepsIn(changes, { partsAt = Infinity, options = SHARED } = {}) {
  let steps = [0, 0];
  const loaded = inProcess({
    commands: { add: fc.nat(9) },
    create(peer) {
      const world = { tick: 0, side: 0 };
      return {
        apply() {},
        step() {
          steps[peer.index]++;
          if (++world.tick >= partsAt) world.side = peer.localPlayer;
        },
        state: () => world,
        snapshot: () => world,
        restore: (saved) => Object.assign(world, saved),
      };
    },
  });
  const match = { seed: 1, ticks: TICKS, commands: [{ tick: 5, type: 'add', args: 1 }] };
  const plain = generateScenario(loaded, { differences: ['local-player'] }, new Dice(''), {
    match,
  });
  return withExecutor(loaded, 5000, async (executor) => {
    const counts = [];
    for (const { scenario, ...rest } of changes) {
      steps = [0, 0];
      const trial = { property: 'hash-equality', scenario: { ...plain, ...scenario }, ...rest };
      const { failure } = await executor.play(trial, options);
      counts.push(failure ? [...steps, failure.tick] : steps);
    }
    return counts;
  });
}

test('a peer stops where it departs, and the reference soon after', async () => {
  expect(await stepsIn([{}], { partsAt: 7 })).toEqual([[300, 7, 7]]);
});

test('the properties share the plain play of a match', async () => {
  const plan = { from: 0, restores: [{ tick: 1500, peer: 0, into: 'new' }] };
  const faulty = { commands: [{ tick: 5, type: 'add', args: 1, fault: 'missed' }] };
  const trials = [
    {},
    { property: 'snapshot-round-trip', plan },
    { property: 'repair-convergence', plan: { faultyPeer: 1 }, scenario: faulty },
  ];
  expect(await stepsIn(trials)).toEqual([
    [TICKS, TICKS],
    [TICKS + 500, 0],
    [0, 10],
  ]);
});

test('only the machine that has changed plays again, unless the trial must play for itself', async () => {
  const trials = [{}, { scenario: { differences: ['local-player', 'frames'] } }];
  expect((await stepsIn(trials))[1]).toEqual([0, TICKS]);
  expect((await stepsIn(trials, { options: { isolation: 'warm' } }))[1]).toEqual([TICKS, TICKS]);
});
