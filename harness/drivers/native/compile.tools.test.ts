import { execSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { runTool } from './build-cache.js';
import { compile } from './compile.js';

let folder: string;
const at = (path) => join(folder, path);

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'lockcheck compile-'));
  mkdirSync(at('temp'));
  vi.stubEnv('TMPDIR', at('temp'));
  write(
    'src/main.c',
    '#include <rules/a.h>\n#include <stdio.h>\nint b(void);\nint main() { printf("%d", A + b()); }',
  );
  write('late/rules/a.h', '#define A 1');
  write('early/rules/other.h', '');
  write('flags.txt', `-isystem "${at('early')}"`);
  library('late', 10);
  return () => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  };
});

function write(path, text) {
  mkdirSync(dirname(at(path)), { recursive: true });
  writeFileSync(at(path), text);
}

function library(place, result) {
  write('b.c', `int b(void) { return ${result}; }`);
  execSync(`cc -c b.c && ar rcs ${place}/libb.a b.o`, { cwd: folder });
}

function build(compiler = 'cc') {
  const search = ['-isystem', at('late'), `-L${at('early')}`, `-L${at('late')}`];
  const args = [at('src/main.c'), `@${at('flags.txt')}`, ...search, '-lb'];
  return compile(compiler, args);
}
const printed = async (compiler?) => runTool(await build(compiler), []);

test.each([
  ['a system header changes', () => write('late/rules/a.h', '#define A 2'), '12'],
  ['a library is rebuilt', () => library('late', 20), '21'],
  ['a new header hides one', () => write('early/rules/a.h', '#define A 3'), '13'],
  ['a new library hides one', () => library('early', 30), '31'],
  ['a file of flags changes', () => write('flags.txt', '-Db=getpagesize'), '4097'],
  [
    'CPATH changes',
    () => vi.stubEnv('CPATH', at('own')) && write('own/rules/a.h', '#define A 4'),
    '14',
  ],
])('it builds again when %s', async (_, change, result) => {
  expect(await printed()).toBe('11');
  change();
  expect(await printed()).toBe(result);
});

test('it builds again when a file was saved while the compiler ran', async () => {
  write(
    'slow-cc',
    `#!/bin/sh\ncc "$@" && cd "${folder}" && [ -e saved ] || { touch saved; echo '#define A 5' >late/rules/a.h; }`,
  );
  execSync('chmod +x slow-cc', { cwd: folder });
  expect([await printed(at('slow-cc')), await printed(at('slow-cc'))]).toEqual(['11', '15']);
});

test('it builds once while only other files change', async () => {
  const program = await build();
  for (const path of ['src/main.ts', 'src/corpus/main/case.json', 'late/notes.h']) write(path, '');
  expect(await build()).toBe(program);
});
