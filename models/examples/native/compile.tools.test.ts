import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test, vi } from 'vitest';
import { compile } from './compile.js';

const folder = mkdtempSync(join(tmpdir(), 'lockcheck compilé '));
const source = pathToFileURL(join(folder, 'game.cpp'));
vi.stubEnv('TMPDIR', folder);
afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

const printing = (text) => `#include <stdio.h>\nint main() { printf("${text}%d", N); }`;
const outputOf = async (flag) => `${execFileSync(await compile(source, [flag]))}`;

test('concurrent builds give one program, which is kept until its inputs change', async () => {
  writeFileSync(source, printing('a'));
  expect(await Promise.all([outputOf('-DN=1'), outputOf('-DN=1')])).toEqual(['a1', 'a1']);
  const program = await compile(source, ['-DN=1']);
  expect(readdirSync(dirname(program))).toHaveLength(1);
  const { ino } = statSync(program);
  expect(statSync(await compile(source, ['-DN=1'])).ino).toBe(ino);

  expect(await outputOf('-DN=2')).toBe('a2');
  writeFileSync(source, printing('b'));
  expect(await outputOf('-DN=2')).toBe('b2');
  await expect(outputOf('-DN=nothing')).rejects.toThrow('game.cpp:2');
  expect(readdirSync(dirname(program))).toHaveLength(3);
});
