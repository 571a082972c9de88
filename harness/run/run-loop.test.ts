import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { KnownBugs } from '../diagnose/known-bugs.js';
import { interruptible } from '../drivers/interrupt.js';
import { failureOf } from '../play/failure.js';
import { searchSubject } from './search-subject.js';
import { inProcess, settingsOf } from './testing/in-process.js';

const game = (step) => ({
  ticks: 5,
  commands: { add: fc.nat(9) },
  create(peer) {
    const world = { tick: 0, sum: 0, other: 0 };
    return {
      apply: ({ args }) => Object.assign(world, { sum: world.sum + args }),
      step: () => step(Object.assign(world, { tick: world.tick + 1 }), peer),
      state: () => world,
    };
  },
});

describe('a failure outlasts an interruption', () => {
  /** Searches until the first peer starts its nth match. */
  function searchUntil(matches, step, known?) {
    const stop = new AbortController();
    let started = 0;
    const counting = (world, peer) => {
      if (world.tick === 1 && peer.index === 0 && ++started === matches) stop.abort();
      step(world, peer);
    };
    const loaded = inProcess(game(counting));
    const driver = interruptible(loaded.driver, stop.signal);
    return searchSubject({ ...loaded, driver }, settingsOf({ signal: stop.signal }), known);
  }

  test('that comes before it has been seen a second time', async () => {
    let calls = 0;
    const { failures } = await searchUntil(6, (world, peer) => {
      if (peer.index === 1 && calls++ === 0) world.other = 1;
    });
    expect(failures).toMatchObject([{ path: 'other', unexplained: true }]);
  });

  test('that comes once it has been told from a known bug', async () => {
    const known = new KnownBugs();
    const facts = { kind: 'hash-only', unexplained: undefined };
    known.add(failureOf({ property: 'hash-equality' }, facts));
    const step = (world, peer) => Object.assign(world, { other: peer.index });
    expect((await searchUntil(3, step, known)).failures).toMatchObject([{ path: 'other' }]);
  });
});
