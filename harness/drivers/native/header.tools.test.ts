import { describe, expect, test } from 'vitest';
import { SHORTCUTS } from '../../contract/driver-link.js';
import { digestState } from '../../state/state-reader.js';
import { nativeSimulation } from './index.js';
import { linkedPeer } from './testing/linked-peer.js';

const WARNINGS = ['-O0', '-Wall', '-Wextra', '-Wpedantic', '-Wshadow', '-Werror'];
const sources = [new URL('fixtures/every-type.cpp', import.meta.url)];
const GCC = { compiler: 'g++', sources, flags: WARNINGS };
const CLANG = { compiler: 'clang++', sources, flags: [...WARNINGS, '-stdlib=libc++'] };

/** Command → its argument, and what the state then shows. */
const CHANGES = {
  current: [0.1, { health: { current: Float32Array.of(0.1) } }],
  glow: [-2.5e-7, { health: { glow: Float32Array.of(-2.5e-7) } }],
  purse: [-(2n ** 63n) + 1n, { purse: { coins: -(2n ** 63n) + 1n } }],
  name: ['bo', { name: 'bo' }],
  stance: [-1, { stance: -1 }],
  isHidden: [true, { isHidden: 1 }],
  time: [1.2345678901234568e-300, { time: 1.2345678901234568e-300 }],
  text: ['a"\\/\n\0\x1e é😀', { text: 'a"\\/\n\0\x1e é😀' }],
  grid: [
    { skipped: [{}, ']'], cells: [1, 2] },
    {
      grid: [
        [0, 0],
        [2, 0],
      ],
    },
  ],
  flags: [true, { flags: [false, true] }],
  seen: [true, { seen: [true] }],
  queue: [[3, 'x'], { queue: [[3, 'x']] }],
  ids: [[2, 1], { ids: [1, 2] }],
  tiles: [5, { tiles: [[[1, 2], 5]] }],
  crowd: [[7, 20, 33], { crowd: { 20: { current: Float32Array.of(20) } } }],
  names: [['b', 'c', 'a'], { names: ['a', 'b', 'c'] }],
  target: [0, { target: 0 }],
  pet: [null, { pet: { current: Float32Array.of(1) } }],
  order: [4, { order: { index: 1, value: 4 } }],
  orc: [5, { monsters: [{ x: 0, 'engine::Orc': { rage: 5 } }] }],
  chief: [
    3,
    { monsters: [{ x: 1, 'engine::Orc': { rage: 2, 'engine::Chief': { followers: 3 } } }] },
  ],
  rows: [[2, 1], { rows: [[2, 1]] }],
  marks: [[1, 3, 2], { marks: [1, 2, 3] }],
  wounds: [
    [4, 6],
    {
      wounds: [
        [4, {}],
        [6, {}],
      ],
    },
  ],
  dice: [700, {}],
};
const EVERY_CHANGE = Object.entries(CHANGES).map(([type, [args]]) => [type, args]);

async function play(program, commands, use = look, members = {}) {
  const game = await nativeSimulation(linkedPeer([], members).peer, { program });
  for (const [type, args] of commands) await game.apply({ type, args });
  return use(game).finally(game.dispose);
}

async function look(game) {
  const { digest } = game[SHORTCUTS];
  const state = await game.state();
  return { state, digest: await digest(false), exact: await digest(true), hash: await game.hash() };
}

describe.each([GCC, CLANG])('$compiler', (program) => {
  test.each(Object.entries(CHANGES))(
    '%s is shown, digested and saved',
    async (type, [args, shown]) => {
      const before = await play(program, []);
      const after = await play(program, [[type, args]]);
      expect(after.state).toMatchObject(shown);
      expect(after.digest).not.toBe(before.digest);
      const snapshot = await play(program, [[type, args]], (game) => game.snapshot());
      const restore = (game) => game.restore(snapshot).then(() => look(game));
      expect(await play(program, EVERY_CHANGE, restore)).toEqual(after);
    },
  );

  test('digests are equal exactly where the harness finds states equal', async () => {
    const values = [0, -0, 1e-40, 2 ** -126, 5e-324, 1, Number.NaN, Infinity, -Infinity];
    const commands = values.flatMap((value) => [[['current', value]], [['time', value]]]);
    commands.push(
      [['crowd', [7, 20, 33]]],
      [['crowd', [33, 7, 20]]],
      ...['rows', 'marks', 'wounds'].flatMap((type) => [[[type, [1, 2]]], [[type, [2, 1]]]]),
      [['orc', 1]],
      [['orc', 2]],
      [['troll', 1]],
      [['bytes', [255]]],
      [['bytes', [254]]],
    );
    const seen = [];
    for (const each of commands) seen.push(await play(program, each));
    const classesOf = (digests) => digests.map((digest) => digests.indexOf(digest));
    for (const exact of [false, true]) {
      expect(classesOf(seen.map((each) => (exact ? each.exact : each.digest)))).toEqual(
        classesOf(seen.map(({ state }) => digestState(state, { exact }).digest)),
      );
    }
  });
});

test('two compilers and their libraries agree', async () => {
  expect(await play(CLANG, EVERY_CHANGE)).toEqual(await play(GCC, EVERY_CHANGE));
});

test.each([0, 1, 311, 623, 624, 700])(
  'each loads the generators of the other, after %i draws',
  async (draws) => {
    for (const [saver, loader] of [
      [GCC, CLANG],
      [CLANG, GCC],
      [GCC, GCC],
    ]) {
      const snapshot = await play(saver, [['dice', draws]], (game) => game.snapshot());
      await play(loader, [], async (game) => {
        await game.restore(snapshot);
        // Every word of the loaded state goes into the draws that follow the next twist.
        for (const more of [1, 226, 396, 623]) await game.apply({ type: 'dice', args: more });
        expect(await look(game)).toEqual(await play(saver, [['dice', draws + 1246]]));
      });
    }
  },
);

test('a subclass with no row is refused', () =>
  expect(play(GCC, [['ghost', null]])).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/Ghost.*LOCKCHECK_SYNC row/),
  }));

test('a program in a session knows its place, its links, and who sent what', async () => {
  const sent = await play(
    GCC,
    [],
    async (game) => {
      await game.connection(3, true);
      await game.receive(Uint8Array.of(0, 255, 10), 3);
      await game.connection(0, false);
      return game.send();
    },
    { index: 2, count: 4 },
  );
  expect(sent).toEqual([
    Buffer.from('[2,4]'),
    { to: 3, bytes: Buffer.from('up') },
    { to: 3, bytes: Buffer.of(0, 255, 10) },
    { to: 0, bytes: Buffer.from('down') },
  ]);
});

test('the hash covers its own rows only, wherever their types are', async () => {
  const { hash } = await play(GCC, []);
  const noticed = [];
  for (const change of EVERY_CHANGE)
    if ((await play(GCC, [change])).hash !== hash) noticed.push(change[0]);
  expect(noticed).toEqual(['current', 'crowd', 'pet', 'wounds']);
});

test('a decimal comma changes no number', async () => {
  const program = { program: GCC, env: { LC_ALL: 'da_DK.UTF-8' } };
  const game = await nativeSimulation(linkedPeer([]).peer, program);
  await game.apply({ type: 'time', args: 1.5 });
  expect((await game.state()).time).toBe(1.5);
  await game.dispose();
});

test('a mark shows its moment, and what the game prints is no answer', async () => {
  const games = [];
  const marks = [];
  const mark = (system) => marks.push([system, games[0].state().time]);
  const step = (game) => {
    games.push(game);
    return game.step();
  };
  await play(GCC, [], step, { watchesMarks: true, mark });
  expect(marks).toEqual([['age', 1]]);
});

test('repair, messages and queries', async () => {
  const request = await play(GCC, [], (game) => game.repairRequest());
  const response = await play(GCC, [['ids', [4]]], (game) => game.repairResponse(request));
  await play(GCC, [], async (game) => {
    await game.applyRepair(response);
    expect([await game.query('has', 4), await game.query('has', 5)]).toEqual([true, false]);
    await game.receive(Uint8Array.of(0, 255, 10));
    expect(await game.send()).toEqual([
      Buffer.from('[0,2]'),
      { to: 1, bytes: Buffer.of(0, 255, 10) },
    ]);
    expect(await game.position()).toBeUndefined();
    await game.apply({ type: 'target', args: 3 });
    expect(await game.position()).toBe(3);
  });
});

test.each([
  [(game) => game.apply({ type: 'fly' }), 'commands have no "fly"'],
  [(game) => game.apply({ type: 'grid', args: {} }), 'has no "cells"'],
  [(game) => game.apply({ type: 'time', args: 'soon' }), '"soon" is not a number'],
  [(game) => game.restore('00'), 'not saved from these rows'],
])('a mistake is named: %#', (use, words) => expect(play(GCC, [], use)).rejects.toThrow(words));
