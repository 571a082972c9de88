import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { nativeSimulation } from './index.js';
import { linkedPeer } from './testing/linked-peer.js';
import { buildProgram } from './toolchains.js';

const sources = [new URL('fixtures/unportable.cpp', import.meta.url)];
const GCC = { sources, compiler: 'g++' };

async function play(differences, program = GCC, seed = 0) {
  const { peer, uses, limits } = linkedPeer(differences, { seed });
  const game = await nativeSimulation(peer, { program });
  const state = await game.state();
  await game.dispose();
  return { state, used: uses.map(({ difference }) => difference), limits: [...limits] };
}

test.each([
  ['other-compiler', 'arguments'],
  ['other-library', 'ties'],
  ['32-bit-build', 'long'],
  ['arm-build', 'cast'],
])('%s changes %s, and no unset array', async (build, field) => {
  const { state, ...rest } = await play([build]);
  expect(state[field]).not.toBe((await play([])).state[field]);
  expect([state.array, rest]).toEqual([0, { used: [build], limits: [] }]);
});

test('debug-build changes what the optimiser assumes, and Clang is set against GCC', async () => {
  const clang = { sources, compiler: 'clang++' };
  const { state } = await play([], clang);
  expect((await play(['debug-build'], clang)).state).toEqual({ ...state, overflow: 0 });
  expect(state.overflow).toBe(1);
  expect((await play(['other-compiler'], clang)).state).toEqual((await play([])).state);
});

test.each(['g++', 'clang++'])('under %s, unset locals have either sign', async (compiler) => {
  const program = { sources, compiler };
  const { state: zeroed } = await play(['debug-build'], program);
  expect(zeroed).toMatchObject({ scalar: 0, array: 0 });
  for (const [seed, value] of [5, -5].entries()) {
    const { state } = await play(['unset-locals'], program, seed);
    expect(state).toEqual({ ...zeroed, scalar: value, array: value });
  }
});

test.each([
  ['32-bit-build', '-DNEEDS_64_BITS', /i686-linux-gnu-g\+\+ cannot build.*needs 64 bits/],
  ['arm-build', '-DDIES_ON_ARM', /exited with status 7/],
  ['arm-build', '-fsanitize=leak', /sanitizer does not run under an emulator/],
])('%s with %s is named, and the usual build plays', async (build, flag, reason) => {
  const program = { ...GCC, flags: [flag] };
  expect(await play([build], program)).toEqual({
    state: (await play([], program)).state,
    used: [],
    limits: [[expect.stringMatching(reason), [build]]],
  });
});

test('a toolchain that is not installed is named', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'lockcheck-tools-'));
  for (const tool of ['g++', 'as', 'ld']) symlinkSync(which.sync(tool), join(folder, tool));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  await play([]);
  vi.stubEnv('PATH', folder);
  const { used, limits } = await play(['other-compiler', 'arm-build'], { ...GCC, flags: ['-O1'] });
  expect([used, limits.map(([reason]) => reason)]).toEqual([
    [],
    [
      'Not tested in unportable.cpp (g++), since aarch64-linux-gnu-g++ is not installed: arm-build.',
      'Not tested in unportable.cpp (g++), since clang++ is not installed: other-compiler.',
    ],
  ]);
});

test('a ready-made program has no other builds', async () => {
  const { used, limits } = await play(['arm-build'], await buildProgram(GCC));
  expect([used, limits]).toEqual([[], [[expect.stringContaining('need sources'), ['arm-build']]]]);
});
