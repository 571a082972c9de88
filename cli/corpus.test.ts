import { expect, test } from 'vitest';
import { check } from './library.js';
import { Project } from './testing/project.js';

const PATH = 'corpus/skirmish/stored.json';
const BURN = {
  format: 3,
  subject: '../../game.ts',
  property: 'hash-equality',
  expect: 'fail',
  note: 'kept on purpose',
  defect: 'favours-local-player',
  differences: ['local-player'],
  seed: 1,
  ticks: 1,
  commands: [
    { tick: 1, type: 'spawn', args: { id: 'unit#1', x: 0 } },
    { tick: 1, type: 'attack', args: { attacker: 'unit#1', target: 'unit#1', power: 41 } },
  ],
};
const [SPAWN, ATTACK] = BURN.commands;
const HARMLESS = { commands: [SPAWN] };
const UNKNOWN_TYPE = { commands: [{ ...SPAWN, type: 'summon' }] };

function projectWith(changes, bug?) {
  const project = new Project();
  const game = project.writeGame(bug);
  project.write(PATH, JSON.stringify({ ...BURN, ...changes }));
  const defaults = { seed: 1, runs: 1, property: 'hash-equality', differences: 'none', workers: 1 };
  const run = (options?) =>
    check(game, { ...defaults, corpus: project.path('corpus'), ...options });
  return { project, run };
}

test('an expected failure that fails passes the run and `replay --expected`, but not `replay`', async () => {
  const { project, run } = projectWith({});
  expect(await run()).toMatchObject({
    verdict: 'pass',
    subjects: [{ cases: [{ status: 'failed-as-expected' }] }],
  });
  expect((await project.lockcheck(`replay --expected ${PATH}`)).status).toBe(0);
  expect((await project.lockcheck(`replay ${PATH}`)).status).toBe(1);
});

test('a case that should pass keeps the run red while it fails', async () => {
  const { project, run } = projectWith(
    { expect: 'pass', defect: undefined },
    'favours-local-player',
  );
  expect((await run()).failures).toMatchObject([
    { case: project.path(PATH), path: 'units.unit#1.health' },
  ]);
});

test("a defect's case must pass without the defect", async () => {
  const { run } = projectWith({}, 'favours-local-player');
  expect((await run()).failures[0].unmet).toContain('expected to pass without the defect');
});

test('an expected failure that passes is red, and names the way to renew it', async () => {
  const { verdict, failures } = await projectWith(HARMLESS).run();
  expect(verdict).toBe('fail');
  expect(failures[0].unmet).toContain('run --update');
});

test.each([HARMLESS, UNKNOWN_TYPE])(
  '--update replaces a stale expected failure',
  async (changes) => {
    const { project, run } = projectWith(changes);
    expect((await run({ update: true })).verdict).toBe('pass');
    const [name, ...others] = project.cases();
    expect(others).toEqual([]);
    expect(project.readJson(`corpus/skirmish/${name}`)).toMatchObject(BURN);
  },
);

test('--update keeps a case whose failure it finds in no other form', async () => {
  const { project, run } = projectWith(
    { ...HARMLESS, defect: 'forgets-burn' },
    'favours-local-player',
  );
  expect((await run({ update: true })).failures).toMatchObject([
    { unmet: expect.stringMatching(/it passes\. The search did not find its failure again/) },
  ]);
  expect(project.cases()).toEqual(['stored.json']);
});

test.each([
  [UNKNOWN_TYPE, /summon, on tick 1, is not among the subject's commands.*run --update/],
  [{ commands: [ATTACK] }, /attack, on tick 1, names unit#1, which no earlier command makes/],
  [{ commands: [{ ...SPAWN, args: { id: 'tank#1', x: 0 } }] }, /names tank#1/],
  [{ defect: 'gone' }, /has no defect gone/],
  [{ mode: 'arcade' }, /has no mode arcade/],
  [{ property: 'snapshot-round-trip', plan: { restores: 3 } }, /its plan is not one/],
])('a case that no longer fits is an error that names it', async (changes, message) => {
  const refusal = await projectWith(changes)
    .run()
    .catch((error) => error);
  expect(refusal.message).toMatch(message);
  expect(refusal.message).toContain('stored.json');
});

test('a case that crashes for want of a setup says so', async () => {
  const { project, run } = projectWith({ expect: 'pass', defect: undefined });
  const create = '(peer) => peer.setup.size && game.create(peer)';
  project.writeGame(
    undefined,
    `{ setup: game.commands.wait.map(() => ({ size: 1 })), create: ${create} }`,
  );
  expect((await run()).failures).toMatchObject([
    {
      kind: 'crash',
      unmet: expect.stringContaining('The subject has a setup, and the case has none'),
    },
  ]);
});

test('a case whose engine is missing is listed as not run, and cannot be replayed', async () => {
  const { project, run } = projectWith({ requires: { engine: 'no-such-engine' } });
  expect((await run()).subjects[0].cases).toMatchObject([
    { status: 'not-run', reason: 'needs no-such-engine' },
  ]);
  expect(await project.lockcheck(`replay ${PATH}`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('requires no-such-engine'),
  });
});
