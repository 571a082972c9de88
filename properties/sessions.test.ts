import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { check } from '../cli/library.js';
import { Project } from '../cli/testing/project.js';
import { describeFailure } from '../harness/report/describe-failure.js';
import { describeReport } from '../harness/report/describe-report.js';
import { searchInProcess } from '../harness/run/testing/in-process.js';
import { gossip, turns } from './fixtures/turns.js';

const FIXTURE = JSON.stringify(fileURLToPath(new URL('fixtures/turns.js', import.meta.url)));

const OPTIONS = { seed: 1, runs: 24, workers: 1, corpus: false };

/** In real peers, with module instances, timers and machine differences. */
function checkSource(subject, options = {}, preamble = '') {
  const source = `import { gossip, turns } from ${FIXTURE};\n${preamble}\nexport default ${subject};`;
  return check(new Project().write('game.js', source), { ...OPTIONS, ...options });
}

const search = (subject, changes = {}) =>
  searchInProcess(subject, { runs: 60, differences: subject.session?.network ?? [], ...changes });
const changed = (change, more = {}) =>
  turns({ ...more, wrap: (game, peer) => ({ ...game, ...change(game, peer) }) });

describe('a correct session passes', () => {
  test('around a server, and the report says what each fault hit', async () => {
    const report = await checkSource('turns({ peers: [2, 2] })');
    expect(report.verdict).toBe('pass');
    expect(describeReport(report)).toMatch(
      /positions compared: \d.*; network faults hit: delay \d+ messages/,
    );
    expect(describeReport(report)).toContain('These network faults never hit anything: leave.');
  });

  test('as the manual has it', async () => {
    const page = readFileSync(new URL('../docs/sessions.md', import.meta.url), 'utf8');
    const path = new Project().write('auction.ts', page.split('```ts\n')[1].split('```')[0]);
    expect((await check(path, OPTIONS)).verdict).toBe('pass');
  });

  test('in a mesh, with timers, promises and random names', async () => {
    expect((await checkSource('gossip()')).verdict).toBe('pass');
  });

  test('where each peer keeps its game in its module and on globalThis', async () => {
    const wrap = `(game, peer) => {
      [mine, globalThis.index] = [game, peer.index];
      return { ...game, send: () => (globalThis.index === peer.index ? mine.send() : []) };
    }`;
    const differences = ['delay', 'restart'];
    expect(
      (await checkSource(`turns({ wrap: ${wrap} })`, { differences }, 'let mine;')).verdict,
    ).toBe('pass');
  });

  test('with a timeout just above the longest outage', async () => {
    const impatient = (game, peer) => {
      let [tick, heardTick] = [0, 0];
      return {
        receive(bytes) {
          heardTick = tick;
          game.receive(bytes);
        },
        step() {
          if (++tick - heardTick > 22 && peer.index > 0) peer.detected('the server is silent');
          game.step();
        },
      };
    };
    const { failures } = await search(changed(impatient, { outageTicks: 20 }), {
      runs: 300,
      explore: 1,
    });
    expect(failures).toEqual([]);
  });

  test('with a snapshot of its rules alone, unless it claims more', async () => {
    const saving = (game) => ({
      snapshot: game.state,
      restore: (saved) => Object.assign(game.state(), saved),
    });
    const options = { runs: 5, properties: ['snapshot-round-trip'] };
    const { properties } = await search(changed(saving), options);
    expect(properties).toMatchObject([{ reason: 'needs session.snapshots' }]);
    expect((await search(changed(saving, { snapshots: true }), options)).failures).toHaveLength(1);
  });

  test('with legal commands that depend on what has arrived, and an end', async () => {
    const strict = (game) => ({
      apply(command) {
        if (command.args !== 1 + (game.state().sum % 9)) throw new Error('illegal');
        game.apply(command);
      },
    });
    const { failures, totals } = await search(
      {
        ...changed(strict),
        legalCommands: (game) => [{ type: 'add', args: 1 + (game.state().sum % 9) }],
        isOver: (game) => game.position() > 40,
      },
      { runs: 20 },
    );
    expect(failures).toEqual([]);
    expect(totals.reach.commands.add.effective).toBeGreaterThan(0);
  });
});

describe('a broken session fails', () => {
  test('as a desync, with the fewest peers and faults', async () => {
    const rule = (world, { index }) => {
      if (index === 2) world.extra++;
    };
    expect((await search(turns({ rule }))).failures).toMatchObject([
      {
        kind: 'desync',
        path: 'extra',
        peers: 3,
        network: 0,
        commands: 1,
        differences: [],
        position: 2,
      },
    ]);
  });

  test('as stuck, with where each peer stands', async () => {
    const subject = turns({ greets: (log) => log.length === 0, network: ['delay', 'disconnect'] });
    const [failure] = (await search(subject)).failures;
    expect(failure).toMatchObject({ kind: 'stuck', peers: 2, network: 1, commands: 0 });
    expect(failure.caseData.network).toMatchObject([{ type: 'disconnect', ticks: 1 }]);
    expect(describeFailure(failure)).toMatch(
      /Peer 1 has stood at position \d+ since tick \d+.*needs +2 peers and disconnect/s,
    );
  });

  test('as no-convergence, where it has no position', async () => {
    const { failures } = await search(gossip({ repeats: false, network: ['delay', 'loss'] }));
    expect(failures).toMatchObject([
      { kind: 'no-convergence', differences: ['loss'], peers: 2, commands: 1 },
    ]);
  });

  test('as no-convergence, where it is drained and does not end level', async () => {
    const { failures } = await search(changed(() => ({ drain() {} })));
    expect(failures).toMatchObject([
      { kind: 'no-convergence', message: expect.stringContaining('different positions') },
    ]);
  });

  test('where one peer changes what it had confirmed', async () => {
    const waver = (_, { index }) => {
      let steps = 0;
      const alone = {
        step: () => void steps++,
        position: () => -1,
        state: () => Math.min(steps, 2),
      };
      return index === 1 ? alone : {};
    };
    const [{ kind, values }] = (await search(changed(waver))).failures;
    expect([kind, ...values.map(({ side }) => side)]).toEqual(['desync', 'peer 1', 'peer 1']);
  });

  test('as a crash of the peer that threw', async () => {
    const fragile = (_, { index }) =>
      index === 2 && { connection: (_, isUp) => isUp || null.socket };
    expect((await search(changed(fragile))).failures).toMatchObject([
      {
        kind: 'crash',
        system: 'connection',
        peers: 3,
        message: expect.stringMatching(/^On peer 2/),
      },
    ]);
  });

  test.each([
    ['random', 'Math.random()'],
    ['clock', 'Date.now()'],
    ['libm', 'Math.sin(world.sum)'],
    ['timezone', 'new Date(0).getHours()'],
  ])('and names %s in a rule', async (difference, value) => {
    const { failures } = await checkSource(
      `turns({ rule: (world) => { world.extra = ${value}; } })`,
    );
    expect(failures).toMatchObject([{ path: 'extra', differences: [difference], network: 0 }]);
    expect(failures[0].callSites[0]).toMatchObject({ difference, line: 3 });
  });

  test('and names history where a module keeps a count', async () => {
    const subject = 'turns({ rule: (world) => { world.extra = ++count; }, network: [] })';
    const { failures } = await checkSource(subject, { differences: ['history'] }, 'let count = 0;');
    expect(failures).toMatchObject([{ path: 'extra', differences: ['history'] }]);
  });

  test('and its stored case fails again, with a lane for each peer on the page', async () => {
    const project = new Project();
    const source = `import { turns } from ${FIXTURE};
      export default turns({ greets: (log) => log.length === 0, network: ['restart'] });`;
    const options = { ...OPTIONS, corpus: project.path('corpus'), differences: ['restart'] };
    const [found] = (await check(project.write('game.js', source), options)).failures;
    const { status, stdout } = await project.lockcheck('replay corpus --html page.html');
    expect([status, stdout]).toEqual([1, expect.stringContaining(`tick ${found.tick} (stuck`)]);
    const [lanes] = /<div class="lanes">.*?<\/svg>/s.exec(
      readFileSync(project.path('page.html'), 'utf8'),
    );
    expect(lanes).toMatch(
      /restart: peer 1 is gone.*bytes from peer 0 to peer 1.*>peer 0<.*>peer 1</s,
    );
  });
});

test.each([
  [
    { send: () => [{ to: 5, bytes: new Uint8Array() }] },
    /peer 0 sent a message to peer 5, to which it has no link/,
  ],
  [{ send: () => ['hello'] }, /must be bytes .* not 'hello'/],
  [{ send: () => new Uint8Array(1) }, /must return a list of messages/],
  [
    { send: () => Array(60_000).fill(new Uint8Array()) },
    /floods the network: at most 100000 messages/,
  ],
  [{ receive: undefined }, /has no receive\(\) method/],
])('%o is bad input', async (change, cause) => {
  await expect(search(changed(() => change, { peers: [3, 3] }))).rejects.toThrow(cause);
});

test.each([
  [{ peers: [1, 2] }, /session.peers/],
  [{ peers: [4, 2] }, /fewest first/],
  [{ network: ['lag'] }, /session.network/],
  [{ serverCommands: ['ban'] }, /ban is not among the commands/],
])('a session with %j is refused', (session, cause) => {
  expect(() => search(turns(session))).toThrow(cause);
});

describe('without a session', () => {
  const counter = (last, more = {}) => ({
    commands: gossip().commands,
    ticks: 60,
    create() {
      let frame = 0;
      const game = {
        send: () => [],
        receive() {},
        position: () => frame,
        state: () => ({ frame }),
      };
      return { ...game, apply() {}, step: () => frame < last && frame++, ...more };
    },
  });

  test('a deadlock is stuck', async () => {
    expect((await search(counter(20), { runs: 20 })).failures).toMatchObject([{ kind: 'stuck' }]);
  });

  test.each([
    ['never fall silent', counter(Infinity, { send: () => [Uint8Array.of(1)] })],
    ['move only for commands', counter(0)],
  ])('peers that %s pass', async (_, subject) => {
    expect((await search(subject, { runs: 6 })).failures).toEqual([]);
  });
});
