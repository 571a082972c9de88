import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { interruptible } from '../drivers/interrupt.js';
import { describeFailure } from '../report/describe-failure.js';
import { searchSubject } from '../run/search-subject.js';
import { inProcess, searchInProcess, settingsOf } from '../run/testing/in-process.js';

const game = (more, members = {}) => ({
  ticks: 20,
  commands: { add: fc.nat(9) },
  create(peer) {
    const world = { sum: 0, mark: 0 };
    const apply = ({ args }) => Object.assign(world, { sum: world.sum + args });
    return { apply, step() {}, state: () => world, ...more(world, peer) };
  },
  ...members,
});

/** Searches until `progress` calls the function that it is given. */
async function interrupted(definition, progress) {
  const controller = new AbortController();
  const { signal } = controller;
  const loaded = inProcess(definition);
  const quiet = { status() {}, note() {}, found() {} };
  const settings = settingsOf({
    signal,
    progress: { ...quiet, ...progress(() => controller.abort()) },
  });
  const driver = interruptible(loaded.driver, signal);
  return (await searchSubject({ ...loaded, driver }, settings)).failures;
}

const marks = (world, peer) => Object.assign(world, { mark: peer.localPlayer });

test('a failure whose diagnosis is interrupted is kept, and claims no cause', async () => {
  const failures = await interrupted(
    game((world, peer) => ({ step: () => marks(world, peer) })),
    (abort) => ({ note: abort }),
  );
  expect(failures).toMatchObject([{ path: 'mark', differences: [], unexplained: true }]);
  expect(describeFailure(failures[0])).toMatch(/not established[\s\S]*lockcheck shrink/);
});

test('a slow failure is explained before it is shrunk, and keeps that cause', async () => {
  const slow = game((world, peer) => ({
    step: () => marks(world, peer),
    dispose: () => new Promise((resolve) => setTimeout(resolve, 260)),
  }));
  const failures = await interrupted(slow, (abort) => ({ explained: abort }));
  expect(failures).toMatchObject([{ tick: 1, path: 'mark', differences: ['local-player'] }]);
  expect(failures[0].search.isUnfinished).toBe(true);
});

test('a failure that shows in every play is not said to come and go', async () => {
  let plays = 0;
  const { failures } = await searchInProcess(
    game((world, peer) => {
      // Another field each time, so that no play repeats the one before.
      const field = `mark${'abcdefghijklmnopqrstuvwxyz'[plays++ % 26]}`;
      return { step: () => Object.assign(world, peer.index === 1 && { [field]: 1 }) };
    }),
  );
  expect(failures).toMatchObject([{ kind: 'desync', differences: [], unexplained: true }]);
  expect(describeFailure(failures[0])).toMatch(/showed in all 10 plays/);
});

test('a game that leaks is told so, and fails nothing', async () => {
  let matches = 0;
  const leaky = game(() => {
    if (++matches === 12) throw new RangeError('Array buffer allocation failed');
    return {};
  });
  const { failures, totals } = await searchInProcess(leaky);
  expect(failures).toEqual([]);
  expect(totals.warnings).toEqual([expect.stringMatching(/The game leaks memory/)]);
});

test('a rollback is told in words', async () => {
  const forgetful = game((world) => {
    let restores = 0;
    return {
      snapshot: () => world,
      restore: (saved) => Object.assign(world, saved, ++restores > 4 && { mark: 1 }),
    };
  });
  const { failures } = await searchInProcess(forgetful, {
    properties: ['snapshot-round-trip'],
    runs: 60,
  });
  expect(describeFailure(failures[0])).toMatch(
    /peer \d: rollback by 1 tick on every tick after tick 0/,
  );
});

test('a legal game is shrunk to other moves and seeds, where no move of its case can go', async () => {
  // A hand is played out in any order. The bug needs the last card, which a lucky deal allows at once.
  const tricks = game(
    (world, peer) => {
      const hand = Array.from({ length: 24 }, (_, card) => card);
      return {
        allowed: () => (peer.seed % 5 === 0 ? hand : hand.slice(0, 1)),
        apply({ args }) {
          hand.splice(hand.indexOf(args), 1);
          if (args === 23) marks(world, peer);
        },
      };
    },
    {
      ticks: 30,
      commands: undefined,
      legalCommands: ({ allowed }) => allowed().map((args) => ({ type: 'play', args })),
    },
  );
  for (const seed of [1, 2, 3]) {
    const [{ commands }] = (await searchInProcess(tricks, { seed })).failures;
    expect(commands).toBe(1);
  }
});

test('the workers that shrink a failure change nothing in its case', async () => {
  const chain = game((world, peer) => ({
    step: () => world.sum > 40 && marks(world, peer),
    // Slow enough for the other workers to be called in.
    dispose: () => new Promise((resolve) => setTimeout(resolve, 4)),
  }));
  const found = async (workers) => {
    const [{ caseData, search }] = (await searchInProcess(chain, { workers })).failures;
    return [caseData.commands, search];
  };
  const [one, three] = await Promise.all([found(1), found(3)]);
  expect(one[0]).toHaveLength(5);
  expect(three).toEqual(one);
});
