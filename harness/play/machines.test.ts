import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Dice } from '../contract/dice.js';
import { generateScenario } from '../generate/generate-scenario.js';
import { inProcess } from '../run/testing/in-process.js';
import { withExecutor } from './executor.js';

// Only `machinesOf` says how many machines there are, so a third one there must be all that it takes.
vi.mock('./machines.js', async (original) => {
  const real = await original();
  const machinesOf = (...given) => {
    const [first, second] = real.machinesOf(...given);
    return [first, { ...first, index: 1, host: 1 }, { ...second, index: 2, host: 2 }];
  };
  return { ...real, machinesOf };
});

/** Plays ten ticks of a game whose `step` is given, and lists the peer of each simulation. */
async function play(differences, step, methods = () => ({})) {
  const created = [];
  const loaded = inProcess({
    commands: { add: fc.nat(9) },
    create(peer) {
      created.push(peer.index);
      const world = { tick: 0, mark: 0 };
      const game = { apply() {}, step: () => step(world, peer), state: () => world };
      return { ...game, ...methods(world, peer) };
    },
  });
  const match = { seed: 1, ticks: 10, commands: [] };
  const scenario = generateScenario(loaded, { differences }, new Dice(''), { match });
  const { failure } = await withExecutor(loaded, 5000, (executor) =>
    executor.play({ property: 'hash-equality', scenario }, { isolation: 'warm' }),
  );
  return { failure, created, scenario };
}

test('a third machine is compared with the first', async () => {
  const step = (world, peer) => {
    if (++world.tick === 7) world.mark = peer.localPlayer;
  };
  const { failure } = await play(['local-player'], step);
  expect(failure.between).toMatchObject([
    { peer: 0, tick: 7 },
    { peer: 2, tick: 7 },
  ]);
  expect((await play([], step)).failure).toBeUndefined();
});

test('whichever machine has earlier matches plays them', async () => {
  const { created, scenario } = await play(['history'], () => {});
  expect(created).toEqual([...scenario.history.map(() => 2), 0, 1, 2]);
});

test('messages reach every machine', async () => {
  const heard = new Set();
  const protocol = (world, { index }) => ({
    send: () => (world.tick === 1 ? [Uint8Array.of(index)] : []),
    receive: ([from]) => heard.add(`${from}>${index}`),
  });
  const { failure } = await play([], (world) => world.tick++, protocol);
  expect(failure).toBeUndefined();
  expect([...heard].sort()).toEqual(['0>1', '0>2', '1>0', '1>2', '2>0', '2>1']);
});
