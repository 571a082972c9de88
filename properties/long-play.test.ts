// How far the search gets, on games that are built as users' are, and so have their branches counted.
import { expect, test } from 'vitest';
import { check } from '../cli/library.js';
import { Project } from '../cli/testing/project.js';
import { describeReport } from '../harness/report/describe-report.js';

function run({ world = '', apply = '', step = '', methods = '', members = '' }, options = {}) {
  const source = `import * as fc from 'fast-check';
export default {
  name: 'game',
  commands: { wait: fc.nat(3) },
  ${members}
  create(peer) {
    const world = { tick: 0, waits: 0, mark: 0, ${world} };
    return {
      apply({ type, args }) { world.waits++; ${apply} },
      step() { world.tick++; ${step} },
      state: () => world,
      ${methods}
    };
  },
};`;
  const defaults = { seed: 1, workers: 1, corpus: false, differences: ['random'] };
  return check(new Project().write('game.js', source), { ...defaults, ...options });
}

const AGES = [400, 800, 1200, 1600]
  .map((tick, age) => `if (world.tick === ${tick}) world.age = ${age};`)
  .join('\n');

test('with no ticks, a match goes on while it reaches new code', async () => {
  const step = `${AGES} if (world.tick === 2000) world.mark = Math.random();`;
  const { failures } = await run({ step }, { runs: 60 });
  expect(failures).toMatchObject([{ tick: 2000, path: 'mark', commands: 0 }]);
});

test("the report says so when the subject's ticks end matches that were reaching new code", async () => {
  const advice = async (ticks) =>
    describeReport(await run({ step: AGES, members: `ticks: ${ticks},` }, { runs: 20 }));
  expect(await advice(450)).toMatch(/still reaching new code/);
  expect(await advice(700)).not.toMatch(/still reaching new code/);
});

test('a cheap game is played until a counter of 16 bits has wrapped', async () => {
  const step = 'if ((world.tick & 0xffff) === 0) world.mark = peer.index;';
  const { failures } = await run({ step }, { differences: 'none' });
  expect(failures).toMatchObject([{ tick: 65_536, commands: 0 }]);
});

test('ids and names are taken from the live state', async () => {
  const { failures } = await run(
    {
      members: `ticks: 40, commands: { open: fc.record({ chestId: fc.nat(1e6), word: fc.string() }) },`,
      world: `chests: new Map([[peer.seed % 999983, { word: 'w' + (peer.seed % 977) }]]),`,
      apply: 'if (world.chests.get(args.chestId)?.word === args.word) world.mark = Math.random();',
    },
    { runs: 60 },
  );
  expect(failures).toMatchObject([{ path: 'mark', commands: 1 }]);
});

const DEAR = {
  members: 'ticks: 200,',
  world: 'map: new Uint8Array(2 ** 22),',
};

test('a dear state is read on some ticks, and the report says how many and why', async () => {
  const report = await run(DEAR, { runs: 6, explore: 0 });
  expect(report.verdict).toBe('pass');
  expect(report.ticksCompared).toBeLessThan(report.ticksPlayed / 2);
  expect(describeReport(report)).toMatch(/state was read on \d+%[\s\S]*time: [\s\S]*: map 9\d%/);
});

test.each([
  ['lasts', 'if (world.tick === 37) world.mark = peer.index;', ''],
  [
    'passes at once, at a call of randomness',
    'world.mark = world.tick === 37 ? Math.random() : 0;',
    '',
  ],
  [
    'passes at once, and is hashed',
    'world.mark = peer.index * (world.tick === 37);',
    'hash: () => world.mark,',
  ],
])('a difference in a dear state that %s is named on its first tick', async (_, step, methods) => {
  const { failures } = await run({ ...DEAR, step, methods }, { runs: 6, explore: 0 });
  expect(failures).toMatchObject([
    { kind: 'desync', tick: 37, path: 'mark', caseData: { ticks: 37 } },
  ]);
});

test('a time limit ends a diagnosis too, and the failure is kept', async () => {
  const step = `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    if (world.tick === 50) world.mark = Math.random();`;
  const { failures } = await run({ step }, { time: '8s' });
  expect(failures).toMatchObject([{ path: 'mark', search: { isUnfinished: true } }]);
});
