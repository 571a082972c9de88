import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { check } from '../../cli/library.js';
import { Project } from '../../cli/testing/project.js';

const options = { seed: 1, runs: 4, explore: 0, workers: 1, corpus: false };

/** A move is paid later. The correct game awaits that. */
const gameThatDefersBy = (defer) =>
  new Project().write(
    'game.mjs',
    `import * as fc from ${JSON.stringify(createRequire(import.meta.url).resolve('fast-check'))};
    const defer = (pay) => ${defer};
    export default { name: 'deferred', ticks: 20, commands: { earn: fc.integer({ min: 1, max: 9 }) },
      differences: ['async-order', 'clock'], defects: { bug: 'Nothing waits for the pay.' },
      create(peer) {
        const world = { gold: 0, interest: 0 };
        return {
          apply({ args }) {
            const paid = new Promise((resolve) => defer(() => resolve((world.gold += args))));
            return peer.defect ? undefined : paid;
          },
          step: () => void (world.interest += world.gold),
          state: () => world,
        };
      } };`,
  );

test.each([
  ['Promise.resolve().then(pay)', 'then'],
  ['queueMicrotask(pay)', 'queueMicrotask'],
  ['setImmediate(pay)', 'setImmediate'],
  ['process.nextTick(pay)', 'nextTick'],
])('a peer that catches up runs %s late', async (defer, builtIn) => {
  const game = gameThatDefersBy(defer);
  expect(await check(game, options)).toMatchObject({ verdict: 'pass' });
  const { failures } = await check(game, { ...options, defect: 'bug' });
  const site = { builtIn, line: 2, remedy: expect.stringContaining('catches up') };
  expect(failures).toMatchObject([
    { kind: 'desync', differences: ['async-order'], callSites: [site] },
  ]);
});
