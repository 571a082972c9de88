// Ways of writing a game that a harness could easily misjudge.
import { expect, test } from 'vitest';
import { check } from '../cli/library.js';
import { Project } from '../cli/testing/project.js';

function checkGame(members, options, preamble = '') {
  const source = `import * as fc from 'fast-check';
    import { fresh, ref } from 'lockcheck';
    ${preamble}
    function game(more) {
      const world = { value: 0, fuse: 0 };
      const basics = { apply() {}, step() {}, state: () => world, snapshot: () => world };
      return { ...basics, restore: (saved) => void Object.assign(world, saved), ...more(world) };
    }
    export default { name: 'game', ticks: 60, commands: { go: fc.constant(0) }, ${members} };`;
  const defaults = {
    seed: 1,
    runs: 30,
    workers: 1,
    corpus: false,
    property: 'hash-equality',
    differences: ['local-player'],
  };
  return check(new Project().write('game.js', source), { ...defaults, ...options });
}

const UNFAIR_HIT = `create: (peer) => game((world) => ({
  apply({ type }) { if (type === 'hit') world.value = peer.localPlayer; },
}))`;

test('a command that wants distinct labels keeps them when it is shrunk', async () => {
  const hit = "fc.uniqueArray(ref('unit'), { minLength: 2, maxLength: 2 })";
  const { failures } = await checkGame(
    `commands: { spawn: fresh('unit'), hit: ${hit} }, ${UNFAIR_HIT}`,
  );
  expect(failures[0].caseData.commands.at(-1).args.toSorted()).toEqual(['unit#1', 'unit#2']);
});

test.each(["(label) => Number(label.split('#')[1])", "(label) => 'the ' + label"])(
  'labels mapped by %s are generated, and their commands shrunk',
  async (map) => {
    const commands = `{ spawn: fresh('unit').map(${map}), hit: ref('unit').map(${map}) }`;
    const { failures } = await checkGame(`commands: ${commands}, ${UNFAIR_HIT}`);
    expect(failures).toMatchObject([{ kind: 'desync', commands: 1 }]);
  },
);

test("helpers named like optional methods are the game's own", async () => {
  const create =
    'create: () => game(() => ({ position: ({ x }) => x, send(fleet) {}, drain(tank) {} }))';
  const { subjects } = await checkGame(create, { property: undefined, runs: 3 });
  expect(subjects[0].properties.map(({ status }) => status)).toEqual(Array(3).fill('passed'));
});

test('a divergence after the end of a repaired scenario is no fault of repair', async () => {
  const create = `ticks: 5, create: (peer) => game((world) => ({
    apply() { world.value++; },
    step() { if (++world.fuse === 12) world.value += peer.localPlayer; },
  }))`;
  const { failures } = await checkGame(create, { property: 'repair-convergence' });
  expect(failures).toMatchObject([
    { property: 'hash-equality', kind: 'desync', tick: 12, commands: 0 },
  ]);
});

test("module state that an earlier match's local command left is not flaky", async () => {
  const members = `localCommands: { hover: fc.constant(0) }, create(peer) {
    const wasHovered = hovered;
    return game((world) => ({ applyLocal() { hovered = true; }, step() { world.value = +wasHovered; } }));
  }`;
  const { failures } = await checkGame(
    members,
    { differences: ['local-commands', 'history'] },
    'let hovered = false;',
  );
  expect(failures).toMatchObject([
    { kind: 'desync', differences: ['local-commands', 'history'], commands: 1 },
  ]);
});

test('a rollback meets state that lives for one tick', async () => {
  const create = `create: () => game((world) => {
    let pending = 0;
    return {
      apply() { pending = 2; },
      step() { if (--pending === 0) world.value++; },
      snapshot: () => ({ world, pending }),
      restore(saved) { Object.assign(world, saved.world); if (saved.pending > 0) pending = saved.pending; },
    };
  })`;
  const { failures } = await checkGame(create, { property: 'snapshot-round-trip', runs: 15 });
  expect(failures).toMatchObject([{ path: 'value', commands: 1 }]);
});

test('a side effect of the very first snapshot is blamed on it', async () => {
  const create =
    'create: () => game((world) => ({ snapshot: () => ({ ...world, value: world.value++ }) }))';
  const { failures } = await checkGame(create, { property: 'snapshot-round-trip' });
  expect(failures).toMatchObject([{ tick: 0, system: 'snapshot' }]);
});

test('a shard that is dealt no scenario passes', async () => {
  const report = await checkGame('create: () => game(() => ({}))', { shard: '2/2', explore: 0 });
  expect(report).toMatchObject({ verdict: 'pass', runs: 0 });
});
