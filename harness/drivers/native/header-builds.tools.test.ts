// The header under the settings of game engines, and what it says where it cannot compile.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runTool } from './build-cache.js';
import { nativeSimulation } from './index.js';
import { linkedPeer } from './testing/linked-peer.js';
import { buildProgram } from './toolchains.js';

const FIXTURES = 'harness/drivers/native/fixtures';
const PLAIN = `${FIXTURES}/plain.cpp`;

function compileText(command, input) {
  const [compiler, ...flags] = `${command} -std=c++17 -Iinclude -I${FIXTURES} -xc++ -`.split(' ');
  return spawnSync(compiler, flags, { input, encoding: 'utf8', maxBuffer: 2 ** 26 });
}

test('with no exceptions, RTTI or libdl it plays, and names a mistake', async () => {
  const program = { sources: [PLAIN], flags: ['-O0', '-fno-exceptions', '-fno-rtti'] };
  expect(await runTool('nm', ['-u', await buildProgram(program)])).not.toMatch(/\bdl[a-z]+\b/);
  const game = await nativeSimulation(linkedPeer([]).peer, { program });
  // This `send` and `receive` know nothing of addresses.
  await game.receive(Uint8Array.of(7), 1);
  expect(await game.send()).toEqual([Buffer.of(7)]);
  await expect(game.apply({ type: 'fly' })).rejects.toThrow('commands have no "fly"');
});

test('it compiles after windows.h', () => {
  // MinGW leaves out the two macros that MSVC's windows.h has.
  const input = `#include <bits/stdc++.h>
    #include <windows.h>
    #define min(a, b) ((a) < (b) ? (a) : (b))
    #define max(a, b) ((a) > (b) ? (a) : (b))
    #include "plain.cpp"`;
  const command = 'x86_64-w64-mingw32-g++ -fsyntax-only -Wall -Wextra -Werror';
  expect(compileText(command, input)).toMatchObject({ status: 0, stderr: '' });
});

test("its macros give the same in Clang's MSVC mode, and stop MSVC's old preprocessor", () => {
  const macros = readFileSync('include/lockcheck.hpp', 'utf8').replace(/^#include.*/gm, '');
  const input = `${macros} START
    #define ROWS(ROW) ROW(Tag) ROW(One, a) ROW(Many, a, b, c, d)
    ROWS(LOCKCHECK_SYNC) ROWS(LOCKCHECK_HASH)`;
  const expand = (flags) =>
    compileText(`clang++ -E -P${flags}`, input).stdout.split('START')[1].replace(/\s/g, '');
  expect(expand('')).toContain('visit("d",self.d)');
  expect(expand(' --target=x86_64-pc-windows-msvc -fms-compatibility')).toBe(expand(''));
  expect(compileText('g++ -E -D_MSVC_TRADITIONAL=1', macros).stderr).toContain('/Zc:preprocessor');
});

test.each([
  ['struct Field { int x; };', 'LOCKCHECK_SYNC(Type, field, ...)'],
  ['using Field = TSet<int>;', 'lockcheck::Container<Type<Of...>>'],
  [
    'struct Base { virtual ~Base(); }; LOCKCHECK_SYNC(Base) using Field = std::unique_ptr<Base>;',
    'without RTTI',
  ],
])('the first error for %s says what to write', (field, words) => {
  const input = `#include <lockcheck.hpp>
    #include "engine-containers.hpp"
    ${field}
    struct World { Field field; } world;
    LOCKCHECK_SYNC(World, field)
    lockcheck::Program program(world);`;
  const { stderr } = compileText('g++ -fsyntax-only -fno-rtti', input);
  expect(/error: .*/.exec(stderr)[0]).toContain(words);
});
