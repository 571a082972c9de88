import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Dice } from '../contract/dice.js';
import { fresh, ref } from '../contract/labels.js';
import { confirm } from '../diagnose/confirm.js';
import { generateScenario } from '../generate/generate-scenario.js';
import { withExecutor } from '../play/executor.js';
import { keepFailure } from './keep-failure.js';
import { DEATH, inProcess, searchInProcess, settingsOf } from './testing/in-process.js';
import { sumTotals } from './totals.js';

const ALL = ['hash-equality', 'snapshot-round-trip', 'repair-convergence'];

/** A game that adds up its commands, with the methods that `more` replaces. */
function purse(more = (_world, _peer) => ({}), members = {}) {
  return {
    ticks: 20,
    commands: { add: fc.integer({ min: 1, max: 9 }) },
    create(peer) {
      const world = { sum: 0, other: 0 };
      return {
        apply: ({ args }) => Object.assign(world, { sum: world.sum + args }),
        step() {},
        state: () => world,
        snapshot: () => world,
        restore: (saved) => Object.assign(world, saved),
        ...more(world, peer),
      };
    },
    ...members,
  };
}

const once = () => {
  let calls = 0;
  return () => calls++ === 0;
};

describe('workers and shards', () => {
  const options = { runs: 90, explore: 200, properties: ALL };

  test('agree on a pass, to the tick', async () => {
    const whole = await searchInProcess(purse(), options);
    expect(whole.totals).toMatchObject({ runs: 270, reach: { explored: 199 } });
    expect(await searchInProcess(purse(), { ...options, workers: 3 })).toEqual(whole);
    const shards = [];
    for (const index of [1, 2, 3]) {
      shards.push(await searchInProcess(purse(), { ...options, shard: { index, count: 3 } }));
    }
    expect(sumTotals(shards.map(({ totals }) => totals))).toEqual(whole.totals);
  });

  test('agree on a failure, though a later batch is quicker to meet one', async () => {
    const game = purse((world, peer) => ({
      step() {
        if (world.sum > 30) world.other = peer.localPlayer;
      },
    }));
    const [one, three] = [
      await searchInProcess(game, options),
      await searchInProcess(game, { ...options, workers: 3 }),
    ];
    expect(one.failures).toMatchObject([{ path: 'other', commands: 4 }]);
    const withoutPath = ({ failures, properties }) => [
      properties,
      failures.map(({ caseData, ...rest }) => [rest, caseData.commands]),
    ];
    expect(withoutPath(three)).toEqual(withoutPath(one));
  });

  test("a property's scenarios do not depend on which others run", async () => {
    const only = await searchInProcess(purse(), { ...options, properties: [ALL[2]] });
    const all = await searchInProcess(purse(), options);
    expect(only.properties[0]).toEqual(all.properties[2]);
  });
});

describe('a peer', () => {
  test('that dies is a shrunk crash, in the call that it was in', async () => {
    const { failures } = await searchInProcess(
      purse(() => ({
        apply({ args }) {
          if (args > 6) throw new Error(DEATH);
        },
      })),
    );
    expect(failures).toMatchObject([
      { kind: 'crash', system: 'apply:add', caseData: { commands: [{ args: 7 }] } },
    ]);
  });

  test('that hangs once is named, and fails nothing', async () => {
    const isFirst = once();
    const game = purse(() => ({ step: () => isFirst() && new Promise(() => {}) }));
    const { failures, totals } = await searchInProcess(game, { timeoutMs: 1000, runs: 3 });
    expect(failures).toEqual([]);
    expect(totals.warnings).toEqual([
      expect.stringMatching(/A hang was seen once.*did not return/),
    ]);
  });

  test('that throws once is a flaky failure', async () => {
    const isFirst = once();
    const step = () => {
      if (isFirst()) throw new Error('lost');
    };
    const { failures } = await searchInProcess(
      purse(() => ({ step })),
      { runs: 3 },
    );
    expect(failures).toMatchObject([
      { kind: 'flaky', message: expect.stringMatching(/1 of 10 plays.*lost/) },
    ]);
  });
});

describe('blame', () => {
  test.each([2, 3, 7, 40])(
    'goes to no difference when one call in %i misbehaves',
    async (period) => {
      let calls = 0;
      const game = purse((world, peer) => ({
        apply() {
          // The next command wipes it out again.
          world.other = peer.index === 1 && ++calls % period === 0 ? 1 : 0;
        },
      }));
      const { failures } = await searchInProcess(game, {
        differences: ['local-player', 'frames'],
        runs: 100,
      });
      expect(failures).toMatchObject([
        { differences: [], path: 'other', values: [{ text: '0' }, { text: '1' }] },
      ]);
    },
  );

  test("goes to a subject's own difference, which only the second peer is told of", async () => {
    const game = purse(
      (world, peer) => ({
        step: () => Object.assign(world, { other: +peer.differences.has('mod') }),
      }),
      { ownDifferences: { mod: 'A mod is loaded.', skin: 'Another skin.' } },
    );
    const { failures } = await searchInProcess(game, { differences: ['frames', 'mod', 'skin'] });
    expect(failures).toMatchObject([
      {
        differences: ['mod'],
        ownDifferences: { mod: 'A mod is loaded.' },
        caseData: { format: 3, expect: 'pass' },
      },
    ]);
  });

  test('a soak keeps two bugs on one field apart', async () => {
    const apply = (world, peer) => ({
      apply({ args }) {
        world.sum += args + +peer.differences.has(args > 4 ? 'mod' : 'skin');
      },
    });
    const controller = new AbortController();
    let found = 0;
    const progress = {
      status() {},
      note() {},
      found: () => ++found === 2 && setTimeout(() => controller.abort(), 300),
    };
    const { failures } = await searchInProcess(
      purse(apply, { ownDifferences: { mod: '', skin: '' } }),
      {
        differences: ['mod', 'skin'],
        runs: Infinity,
        soakEndMs: Infinity,
        signal: controller.signal,
        progress,
      },
    );
    expect(failures.map(({ path, differences }) => `${path} ${differences}`).sort()).toEqual([
      'sum mod',
      'sum skin',
    ]);
  });
});

test('a command has an effect if any later state shows it, however late or seldom', async () => {
  const commands = {
    now: fc.nat(9),
    queued: fc.nat(9),
    seldom: fc.nat(60),
    undone: fc.nat(9),
    idle: fc.nat(9),
  };
  const game = purse(
    (world) => {
      const queue = [0, 0, 0, 0, 0];
      return {
        apply({ type, args }) {
          if (type === 'now' || (type === 'seldom' && args === 17)) world.sum++;
          if (type === 'queued') queue[4]++;
          if (type === 'undone') world.other = 1;
        },
        step() {
          queue.push(0);
          Object.assign(world, { other: 0, sum: world.sum + queue.shift() });
        },
      };
    },
    { commands },
  );
  const { now, queued, seldom, undone, idle } = (await searchInProcess(game, { runs: 200 })).totals
    .reach.commands;
  expect(now.effective).toBe(now.played);
  expect(queued.effective).toBeGreaterThan(queued.played / 2);
  expect(seldom.effective).toBeGreaterThan(0);
  expect(seldom.effective).toBeLessThan(seldom.played / 5);
  expect([undone.effective, idle.effective]).toEqual([0, 0]);
});

test('a game with no snapshots has its hash checked all the same', async () => {
  const withHash = (hash) =>
    purse((world) => ({ snapshot: undefined, restore: undefined, hash: () => hash(world) }));
  const options = { properties: [ALL[2]] };
  const blind = await searchInProcess(
    withHash(({ other }) => other),
    options,
  );
  expect(blind.failures).toMatchObject([{ kind: 'blind-spot', path: 'sum', commands: 1 }]);
  const sound = await searchInProcess(
    withHash(({ sum }) => sum),
    options,
  );
  expect(sound).toMatchObject({ failures: [], totals: { faults: { noticed: 20, repaired: 0 } } });
});

describe('real matches', () => {
  test('any two players meet, and the case says which', async () => {
    const step = (world, peer) => ({
      step: () => Object.assign(world, { other: +(peer.localPlayer === 3) }),
    });
    const { failures } = await searchInProcess(purse(step, { players: 4 }));
    expect(failures[0].caseData.localPlayers).toContain(3);
    expect((await searchInProcess(purse(step))).failures).toEqual([]);
  });

  test('a match that is over gets no command and no tick, even after a fault', async () => {
    const guarded = (world) => {
      const guard = () => expect(world.sum).toBeLessThan(20);
      return {
        step: guard,
        apply: ({ args }) => [guard(), Object.assign(world, { sum: world.sum + args })],
      };
    };
    const game = purse(guarded, { isOver: (simulation) => simulation.state().sum >= 20 });
    const { failures, totals } = await searchInProcess(game, { properties: ALL, explore: 50 });
    expect(failures).toEqual([]);
    expect(totals.reach.matchesFinished).toBeGreaterThan(10);
  });

  test('a match that a frame ends gets no more ticks', async () => {
    const game = purse(
      (world) => ({
        frame: () => world.other++,
        step: () => expect(world.other).toBeLessThan(3),
      }),
      { isOver: (simulation) => simulation.state().other >= 3 },
    );
    expect((await searchInProcess(game)).failures).toEqual([]);
  });

  test('an input is given on every tick, before the commands, and only its changes count', async () => {
    const held = (bug) => (world, peer) => {
      let given = [];
      return {
        apply: ({ type, args }) => given.push({ type, args }),
        step() {
          expect(given.map(({ type }) => type).join()).toMatch(/^pad(,add)*$/);
          world.sum = given[0].args.fire ? world.sum + 1 : 0;
          if (bug && world.sum === 6) world.other = peer.localPlayer;
          given = [];
        },
      };
    };
    const members = { inputs: { pad: fc.record({ fire: fc.boolean() }) } };
    expect(
      (await searchInProcess(purse(held(false), members), { properties: ALL, explore: 50 }))
        .failures,
    ).toEqual([]);
    expect((await searchInProcess(purse(held(true), members))).failures).toMatchObject([
      {
        tick: 6,
        commands: 1,
        caseData: { inputs: { pad: { fire: false } }, commands: [{ args: { fire: true } }] },
      },
    ]);
  });

  test('peers that send their inputs settle without drain()', async () => {
    const relay = () => {
      const outbox = [];
      return {
        apply: () => outbox.push(Uint8Array.of(1)),
        send: () => outbox.splice(0),
        receive() {},
      };
    };
    const game = purse(relay, { inputs: { pad: fc.boolean() } });
    expect((await searchInProcess(game)).failures).toEqual([]);
  });

  test('what a match reached before it crashed still counts', async () => {
    const apply = (_, peer) => ({
      apply() {
        peer.reached('cliff');
        throw new Error('fell');
      },
    });
    const { failures, totals } = await searchInProcess(purse(apply, { probes: ['cliff'] }));
    expect(failures).toMatchObject([{ kind: 'crash' }]);
    expect(totals.probes).toEqual({ cliff: 1 });
  });

  describe('with legal commands', () => {
    const countdown = (bug) =>
      purse(
        (world, peer) => ({
          apply({ args }) {
            if (args.from !== world.sum) throw new Error('illegal');
            world.sum += args.by;
            if (bug && world.sum >= 7) world.other = peer.localPlayer;
          },
        }),
        {
          commands: undefined,
          legalCommands: async (simulation) =>
            [1, 2].map((by) => ({ type: 'go', args: { from: simulation.state().sum, by } })),
        },
      );

    test('a game that throws at any other passes every property', async () => {
      const { failures, totals } = await searchInProcess(countdown(false), {
        properties: ALL,
        explore: 50,
      });
      expect(failures).toEqual([]);
      expect(totals.faults.repaired).toBeGreaterThan(5);
    });

    describe('and peers that wait for each other', () => {
      /** A move counts once the other peer has confirmed it. Alone, a peer would time out. */
      const confirming = (bug) =>
        purse(
          (world, peer) => {
            const own = { waited: -1, timeouts: 0, outbox: [] };
            return {
              own,
              apply({ args }) {
                if (peer.index === 0 && (own.waited >= 0 || args.timeouts !== own.timeouts))
                  throw new Error('illegal');
                own.waited = 0;
                own.outbox.push([args.by]);
              },
              step() {
                if (own.waited >= 0 && ++own.waited > 18) {
                  own.waited = -1;
                  own.timeouts++;
                }
              },
              send: () => own.outbox.splice(0).map((bytes) => Uint8Array.from(bytes)),
              receive([by]) {
                own.waited = -1;
                world.sum += by;
                if (bug && world.sum >= 7) world.other = peer.localPlayer;
              },
              snapshot: () => ({ world, own }),
              restore(saved) {
                Object.assign(world, saved.world);
                Object.assign(own, saved.own);
              },
            };
          },
          {
            ticks: 60,
            commands: undefined,
            legalCommands: ({ own: { waited, timeouts } }) =>
              waited >= 0 ? [] : [1, 2].map((by) => ({ type: 'go', args: { by, timeouts } })),
          },
        );

      test('no move is played that only a lone peer would allow', async () => {
        const options = { properties: ALL, explore: 50, differences: ['history'] };
        const { failures, totals } = await searchInProcess(confirming(false), options);
        expect(failures).toEqual([]);
        expect(totals.runs).toBe(40);
      });

      test('a throw in legalCommands is an error, though only messages lead to it', async () => {
        const game = confirming(false);
        const legalCommands = (simulation) => {
          if (simulation.state().sum > 3) throw new Error('no such piece');
          return game.legalCommands(simulation);
        };
        await expect(searchInProcess({ ...game, legalCommands })).rejects.toThrow(
          /legalCommands\(\) failed on tick \d+ of a match: Error: no such piece/,
        );
      });

      test('a match is not cut short because a lone peer would give up', async () => {
        const game = { ...confirming(false), ticks: 200, isOver: ({ own }) => own.timeouts > 0 };
        const { totals } = await searchInProcess(game, { runs: 5 });
        expect(totals.ticksCompared).toBeGreaterThan(5 * 40);
        expect(totals.reach.matchesFinished).toBe(0);
      });

      test('play gets as far as the messages take it, and the case is legal', async () => {
        const [{ kind, path, caseData }] = (await searchInProcess(confirming(true))).failures;
        expect([kind, path]).toEqual(['desync', 'other']);
        expect(caseData.commands.reduce((sum, { args }) => sum + args.by, 0)).toBeGreaterThan(6);
        expect(caseData.commands.every(({ args }) => args.timeouts === 0)).toBe(true);
      });
    });

    test('a throw in legalCommands is an error, and does not merely cut the match short', async () => {
      const legalCommands = (simulation) => {
        if (simulation.state().sum > 3) throw new Error('no such piece');
        return [{ type: 'add', args: 2 }];
      };
      await expect(searchInProcess(purse(undefined, { legalCommands }))).rejects.toThrow(
        /legalCommands\(\) failed on tick \d+ of a match: Error: no such piece/,
      );
    });

    test('a shrunk case is legal, with one command on a tick', async () => {
      const [{ kind, caseData }] = (await searchInProcess(countdown(true))).failures;
      expect(kind).toBe('desync');
      expect(caseData.commands.map(({ tick }) => tick)).toEqual(
        caseData.commands.map((_, at) => at + 1),
      );
    });
  });

  test('a rollback on every tick meets a field that matters on one tick in hundreds', async () => {
    const game = purse(
      (world) => {
        let isArmed = false;
        return {
          step() {
            if (isArmed) world.sum++;
            isArmed = ++world.other === 333;
          },
          restore(saved) {
            Object.assign(world, saved);
            isArmed = false;
          },
        };
      },
      { ticks: 400 },
    );
    const { failures } = await searchInProcess(game, { properties: [ALL[1]], runs: 100 });
    expect(failures).toMatchObject([{ tick: 334, path: 'sum', commands: 0 }]);
  });
});

describe('the guided search', () => {
  const CODE = [7, 2, 9, 4, 0, 8, 3, 6];
  /** A lock whose wheel falls back at a wrong digit. `opened` runs when it has all of them. */
  const lock = (opened, { isQueued = false } = {}) =>
    purse(
      (world, peer) => {
        let queue = [];
        const press = (digit) => {
          world.sum = digit === CODE[world.sum] ? world.sum + 1 : 0;
          return world.sum === CODE.length ? opened(world, peer) : undefined;
        };
        return {
          apply: ({ args }) => (isQueued ? queue.push(args) : press(args)),
          step() {
            queue.forEach(press);
            queue = [];
          },
        };
      },
      { ticks: 60, commands: { press: fc.nat(9) } },
    );
  const desync = (world, peer) => Object.assign(world, { other: peer.localPlayer });
  const GUIDED = { runs: 30, explore: 4000 };

  test.each([false, true])(
    'opens a lock that blind play cannot (commands queued: %s)',
    async (isQueued) => {
      const game = lock(desync, { isQueued });
      expect((await searchInProcess(game, { runs: 200 })).failures).toEqual([]);
      const [{ caseData }] = (await searchInProcess(game, GUIDED)).failures;
      expect(caseData.commands.map(({ args }) => args)).toEqual(CODE);
      expect(caseData.ticks).toBe(1);
    },
  );

  test.each([
    ['throw', 'crash', () => Promise.reject(new Error('jammed'))],
    ['death', 'crash', () => Promise.reject(new Error(DEATH))],
  ])('reports a %s that it meets while exploring', async (_, kind, opened) => {
    expect((await searchInProcess(lock(opened), GUIDED)).failures).toMatchObject([
      { kind, commands: CODE.length },
    ]);
  });

  test('warns of a throw that only it met', async () => {
    const isFirst = once();
    const game = lock(() => (isFirst() ? Promise.reject(new Error('jammed')) : undefined));
    const { failures, totals } = await searchInProcess(game, GUIDED);
    expect(failures).toEqual([]);
    expect(totals.warnings).toEqual([expect.stringMatching(/while exploring.*jammed/)]);
  });

  test('is not stopped by an ignored getter that throws', async () => {
    const opened = lock(desync);
    const create = (peer) => {
      const simulation = opened.create(peer);
      const get = () => expect.unreachable();
      Object.defineProperty(simulation.state(), 'view', { get, enumerable: true });
      return simulation;
    };
    expect(
      (await searchInProcess({ ...opened, create, ignore: { view: 'It draws.' } }, GUIDED))
        .failures,
    ).toMatchObject([{ kind: 'desync' }]);
  });
});

test('a shrunk case does without the things that only made its work quicker', async () => {
  const game = purse(
    (world, peer) => {
      const busyUntil = { 'hand#1': 0, 'hand#2': 0 };
      return {
        apply({ type, args }) {
          if (type === 'hire') busyUntil[args] = 0;
          else if (busyUntil[args] <= world.other) {
            busyUntil[args] = world.other + 3;
            world.sum += world.sum === 11 ? 1 + peer.localPlayer : 1;
          }
        },
        step: () => world.other++,
      };
    },
    {
      ticks: 200,
      labels: { hand: ['hand#1', 'hand#2'] },
      commands: { hire: fresh('hand'), work: ref('hand') },
    },
  );
  expect((await searchInProcess(game, { runs: 100 })).failures).toMatchObject([{ commands: 12 }]);
});

test('a failure in 1,200 commands and 3,000 ticks shrinks to the few that it needs', async () => {
  const game = purse(
    (world, peer) => ({
      apply({ args }) {
        if (args === 1 + (world.sum % 9)) world.sum++;
      },
      step() {
        if (world.sum >= 12) world.other = peer.localPlayer;
      },
    }),
    { ticks: 3000 },
  );
  const commands = Array.from({ length: 1200 }, (_, at) => ({
    tick: 1 + Math.floor(at * 2.5),
    type: 'add',
    args: 1 + (Math.floor(at / 100) % 9),
  }));
  const loaded = inProcess(game);
  const scenario = generateScenario(loaded, { differences: ['local-player'] }, new Dice(''), {
    match: { seed: 1, ticks: 3000, commands },
  });
  const shrunk = await withExecutor(loaded, 5000, async (executor) => {
    const confirmed = await confirm(executor, { property: ALL[0], scenario, exact: false });
    return (await keepFailure(executor, confirmed, settingsOf())).failure;
  });
  expect(shrunk).toMatchObject({ commands: 12, tick: 1, differences: ['local-player'] });
});

test('commands that only put off the moment which a snapshot loses are shrunk away', async () => {
  const game = {
    ticks: 400,
    commands: { work: fc.constant(null), stall: fc.constant(null) },
    create() {
      const world = { tick: 0, done: 0, busyUntil: 0, sparkTick: 200, spark: false };
      return {
        apply({ type }) {
          if (type === 'stall') world.sparkTick += 17;
          else if (world.busyUntil <= world.tick) {
            world.busyUntil = world.tick + 3;
            world.done++;
          }
        },
        step() {
          world.spark = ++world.tick === world.sparkTick && world.done >= 5;
        },
        state: () => world,
        snapshot: () => ({ ...world, spark: false }),
        restore: (saved) => Object.assign(world, saved),
      };
    },
  };
  const types = ['work', 'stall', 'work', 'stall', 'work', 'stall', 'work', 'work'];
  const commands = types.map((type, at) => ({ tick: 1 + 10 * at, type, args: null }));
  const loaded = inProcess(game);
  const scenario = generateScenario(loaded, { differences: [] }, new Dice(''), {
    match: { seed: 1, ticks: 400, commands },
  });
  const plan = { from: 0, restores: [{ tick: 251, peer: 0, into: 'new' }] };
  const shrunk = await withExecutor(loaded, 5000, async (executor) => {
    const confirmed = await confirm(executor, { property: ALL[1], scenario, plan, exact: false });
    return (await keepFailure(executor, confirmed, settingsOf())).failure;
  });
  expect(shrunk).toMatchObject({ commands: 5, tick: 200, path: 'spark' });
});
