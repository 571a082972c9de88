import { expect, test } from 'vitest';
import { parseOptions } from './check-options.js';
import { check } from './library.js';
import { Project } from './testing/project.js';

const withSimulation = (members) => `{ create: (peer) => ({ ...game.create(peer), ${members} }) }`;

test.each([
  ['run game.ts --frobnicate', "unknown option '--frobnicate'"],
  ['run nowhere.ts', 'nowhere.ts: there is no such file'],
  ['run game.ts', 'state() holds a WeakMap at units.targets'],
  ['run battle --json game.ts', '--json game.ts would overwrite source code'],
  ['replay damaged.json', 'damaged.json: is not valid JSON'],
])('`%s` exits 2 with one message and no stack', async (words, message) => {
  const project = new Project();
  project.writeGame(
    undefined,
    withSimulation('state: () => ({ units: { targets: new WeakMap() } })'),
  );
  project.write('damaged.json', '{ "format": 1, ');
  const { status, stdout, stderr } = await project.lockcheck(words);
  const errors = stderr.split('\n').filter((line) => line && !line.includes('searching with seed'));
  expect({ status, stdout, errors }).toEqual({
    status: 2,
    stdout: '',
    errors: [expect.stringContaining(message)],
  });
});

test.each([
  ['{ commands: { spawn: 5 } }', 'commands.spawn: must be a fast-check arbitrary'],
  ['{ create: undefined }', 'create is missing'],
  [`{ differences: ['gravity'] }`, 'differences'],
  ['{ localCommands: game.commands }', 'localCommands.spawn uses fresh()'],
  ['{ localCommands: { hover: game.commands.wait } }', 'no applyLocal() method'],
  ['{ commands: { go: game.commands.wait.map(() => Math.abs) } }', 'commands.go holds a function'],
  ['{ localCommand: {} }', 'localCommand is not a member. Did you mean localCommands?'],
  [withSimulation('send(...fleets) {}, receive() {}'), 'send() must return a list'],
  ['{ create() {} }', 'create() must return a simulation, not undefined'],
  ['process.exit(4)', 'status 4'],
  ['missing.member', 'game.ts:3:61: ReferenceError: missing is not defined'],
  [withSimulation('hash: () => ({})'), 'hash() must return a number, a bigint or a string'],
  [
    withSimulation('snapshot: () => ({ call() {} })'),
    'snapshot() must return data that can be cloned',
  ],
])('a subject with %s is refused', async (changes, message) => {
  const game = new Project().writeGame(undefined, changes);
  const options = { seed: 1, runs: 1, corpus: false, workers: 1, property: 'snapshot-round-trip' };
  await expect(check(game, options)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});

test.each([
  [{ property: 'symmetry' }, 'There is no property symmetry. There are: hash-equality,'],
  [{ property: [] }, '--property must name a property.'],
  [{ run: 5 }, 'There is no option run. There are: seed, runs,'],
  [{ differences: 'ftz,gravity' }, '--differences has no gravity'],
  [{ defect: 'typo' }, 'There is no defect typo.'],
  [{ engine: 'no-such-engine' }, 'The engine no-such-engine was not found.'],
])('%o is refused', async (options, message) => {
  await expect(check(new Project().writeGame(), options)).rejects.toThrow(message);
});

test.each([
  [{ seed: '1.5' }, '--seed must be a whole number'],
  [{ runs: '-1' }, '--runs must be a whole number of 0 or more'],
  [{ workers: '0' }, '--workers must be a whole number from 1'],
  [{ timeout: '5' }, '--timeout must be a time with its unit'],
  [{ time: '3 fortnights' }, '--time must be a time with its unit'],
  [{ shard: '4/3', seed: 1 }, '--shard must be I/N with I from 1 to N'],
  [{ shard: '1/3' }, '--shard needs --seed'],
  [{ runs: 5, time: '1s' }, '--runs and --time cannot both be given'],
])('the options %o are refused', (options, message) => {
  expect(() => parseOptions(options)).toThrow(message);
});

test("a command line's text and a program's values mean the same", () => {
  expect(parseOptions({ seed: '0', time: '90s', differences: 'ftz, daz', property: 'a' })).toEqual(
    parseOptions({ seed: 0, time: 90_000, differences: ['ftz', 'daz'], property: ['a'] }),
  );
});
