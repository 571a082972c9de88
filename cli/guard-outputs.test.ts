import { readFileSync, symlinkSync } from 'node:fs';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { guardOutputs } from './guard-outputs.js';
import { Project } from './testing/project.js';

const CASE = readFileSync(new URL('../harness/corpus/fixtures/format-1.json', import.meta.url));

function guard(words) {
  const project = new Project();
  project.write('case.json', CASE);
  project.write('old-report.json', '{ "format": 1, "verdict": "pass" }');
  symlinkSync(project.write('a.jsonl', '{}'), project.path('link.jsonl'));
  project.writeGame();
  const command = new Command().argument('[input...]').option('--json <f>').option('--html <f>');
  const argv = words.split(' ').map((word) => (word.includes('.') ? project.path(word) : word));
  return guardOutputs(command.parse(argv, { from: 'user' }));
}

test.each([
  ['a.jsonl --json link.jsonl', 'an input'],
  ['--json case.json', 'a stored case'],
  ['--html game.ts', 'source code'],
  ['--json new.out --html new.out', 'the file of --json'],
])('`%s` is refused', async (words, victim) => {
  await expect(guard(words)).rejects.toThrow(`would overwrite ${victim}.`);
});

test('an earlier report is replaced', async () => {
  await expect(guard('game.ts --json old-report.json --html new.html')).resolves.toBeUndefined();
});

test('a folder is refused', async () => {
  await expect(guard('--json .')).rejects.toThrow('is a folder');
});
