import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

import { describe, expect, it } from 'vitest';
import { check } from '../../cli/library.js';

const fixture = (name) => fileURLToPath(new URL(`./fixtures/${name}`, import.meta.url));
const options = {
  seed: 1,
  runs: 8,
  explore: 0,
  workers: 1,
  corpus: false,
  property: 'hash-equality',
};

function markedPlace(name) {
  const file = fixture(name);
  const lines = readFileSync(file, 'utf8').split('\n');
  return `${file}:${lines.findIndex((line) => line.endsWith('// caught here')) + 1}`;
}

const AMONG_ALL = ['libm', 'clock', 'async-order', 'memory', 'history', 'frames'];

// The game, the difference that its bug needs, the file with the call where a shim is the cause, and
// words of the remedy where it depends on the use.
describe.each([
  ['libm', 'libm', 'libm.ts'],
  ['power', 'libm', 'power.ts'],
  ['table', 'libm', 'table.ts'],
  ['random', 'random', 'random.ts'],
  ['dependency', 'random', 'dice.cjs'],
  ['clock', 'clock', 'clock.ts'],
  ['locale', 'locale', 'locale.ts', 'saw the locale da-DK'],
  ['language', 'locale', 'language.ts', 'saw the locale de-DE'],
  ['worker', 'libm', 'aim.mjs'],
  ['worker-dice', 'random', 'roll.cjs'],
  ['timezone', 'timezone', 'timezone.ts'],
  ['sort', 'sort', 'sort.ts'],
  ['timer', 'clock', 'timer.ts', 'tick on which it is due'],
  ['budget', 'clock', 'budget.ts', 'Budget the work'],
  ['seeded', 'clock', 'seeded.ts', 'from peer.seed'],
  ['async-order', 'async-order', 'async-order.ts'],
  ['unawaited', 'async-order', 'unawaited.ts'],
  ['gc', 'gc', 'gc.ts'],
  ['finalizer', 'gc', 'finalizer.ts', 'finalizer'],
  ['directory-order', 'directory-order', 'directory-order.ts'],
  ['threads', 'threads', 'threads.ts'],
  ['platform', 'platform', 'platform.ts', 'ISO 8601'],
  ['memory', 'memory', 'memory.ts', 'Buffer.alloc'],
  ['nan-bits', 'nan-bits', 'nan-bits.ts'],
  ['minify', 'minify', 'minify.ts'],
  ['history', 'history'],
  ['frames', 'frames'],
  ['local-player', 'local-player'],
  ['local-commands', 'local-commands'],
])('the %s game', (game, difference, caller, remedy) => {
  const chosen = difference === 'minify' ? { ...options, differences: 'minify' } : options;
  // Ruling out every other difference takes many processes, so a few games stand for all in that.
  const few = AMONG_ALL.includes(game) ? {} : { differences: [...new Set([difference, 'frames'])] };

  it(`fails with its bug, under ${difference} alone`, async () => {
    const { failures } = await check(fixture(`${game}.ts`), { ...options, ...few, defect: 'bug' });
    expect(failures).toMatchObject([{ kind: 'desync', differences: [difference] }]);
    const [{ callSites, commands }] = failures;
    expect(callSites.map(({ file, line }) => `${resolve(file)}:${line}`)).toEqual(
      caller ? [markedPlace(caller)] : [],
    );
    expect(callSites.at(0)?.remedy).toEqual(remedy && expect.stringContaining(remedy));
    expect(commands).toBeLessThanOrEqual(2);
  });

  it('passes without it', async () => {
    const { verdict, subjects } = await check(fixture(`${game}.ts`), chosen);
    expect(verdict).toBe('pass');
    expect(subjects[0].differences[difference].scenarios).toBeGreaterThan(0);
  });
});

describe('a game that draws ids', () => {
  const run = (more) => check(fixture('ids.ts'), { ...options, property: undefined, ...more });

  it('may insist that none comes twice, through earlier matches, restores and repairs', async () => {
    expect(await run({})).toMatchObject({ verdict: 'pass', failures: [] });
  });

  it('is blamed on random when they are in its state', async () => {
    const { failures } = await run({ defect: 'named' });
    expect(failures).toMatchObject([{ kind: 'desync', differences: ['random'] }]);
  });

  it('has the same ids on both peers, and after a rollback, while random is off', async () => {
    const report = await run({ defect: 'unlogged', differences: 'history' });
    expect(report).toMatchObject({ verdict: 'pass', failures: [] });
  });

  it('still crashes where a draw makes it throw', async () => {
    const { failures } = await run({ defect: 'unlucky', differences: 'none' });
    expect(failures[0]).toMatchObject({
      kind: 'crash',
      message: expect.stringContaining('Nobody'),
    });
  });
});
