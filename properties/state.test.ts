import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check } from '../cli/library.js';
import { Project } from '../cli/testing/project.js';

async function run(game) {
  const project = new Project();
  project.write('game.js', game);
  const flags = '--seed 1 --runs 6 --workers 1 --no-corpus --differences random';
  const ended = await project.lockcheck(`run game.js ${flags} --json r.json --html r.html`);
  return {
    ...project.readJson('r.json'),
    ended,
    page: readFileSync(project.path('r.html'), 'utf8'),
  };
}

const gameWith = (members, simulation) => `import * as fc from 'fast-check';
  class Archer { level = 1; }
  class Pikeman { level = 1; }
  export default { name: 'army', ticks: 10, commands: { recruit: fc.boolean() }, ${members}
    create() {
      let army = [];
      return {
        apply: ({ args }) => army.push(args ? new Archer() : new Pikeman()),
        step() {},
        ${simulation}
      };
    } };`;

test('a report names once the functions that were passed over and the patterns that never matched', async () => {
  const game = gameWith(
    "ignore: { glow: 'drawn only', voices: 'unreadable', shadow: 'misspelt' },",
    `state: () => ({ army, glow: Math.random(), voices: new WeakMap(), onWin: [].pop.bind([]), onLoss() {} }),
     snapshot: () => army,
     restore(saved) { army = saved; },`,
  );
  const { verdict, subjects, ended, page } = await run(game);
  expect(verdict).toBe('pass');
  const { runs } = subjects[0];
  expect(subjects[0].ignored).toEqual({ glow: runs, voices: runs, shadow: 0 });
  expect(subjects[0].functionsPassedOver).toEqual(['onWin']);
  for (const text of [ended.stdout, page]) {
    expect(text.match(/was not compared: onWin\./g)).toHaveLength(1);
    expect(text.match(/never matched: shadow\./g)).toHaveLength(1);
  }
});

test('a restore that builds the wrong class is a desync, also in a cycle', async () => {
  const game = gameWith(
    '',
    `state() { const state = { army }; return Object.assign(state, { state }); },
     snapshot: () => army.length,
     restore(count) { army = Array.from({ length: count }, () => new Archer()); },`,
  );
  const { failures, page } = await run(game);
  expect(failures[0]).toMatchObject({ kind: 'desync', path: 'army.0.(class)', commands: 1 });
  expect(page).toContain('(same as state)');
});

test('a state that takes longer to refuse than a call may take is no hang', async () => {
  const game = gameWith(
    '',
    `state() {
       // This stands for the seconds that reading millions of values takes.
       const wait = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
       const slow = new Proxy({}, { ownKeys: () => (wait(), []) });
       const state = {};
       return Object.assign(state, { state, many: Array(60_000), slow, vast: Array(20_000_001) });
     },`,
  );
  const options = { seed: 1, corpus: false, workers: 1, timeout: 2000 };
  await expect(check(new Project().write('game.js', game), options)).rejects.toThrow(
    'state() passes the limit of 20,000,000 values at vast.',
  );
});
