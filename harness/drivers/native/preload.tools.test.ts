import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { CRASH_PLACE } from '../../contract/driver-link.js';
import { processVariables } from '../../differences/table.js';
import { runTool } from './build-cache.js';
import { compile } from './compile.js';
import { LIBRARY_FLAGS } from './preload.js';
import { linkedPeer } from './testing/linked-peer.js';
import { buildProgram } from './toolchains.js';

const SOURCE = fileURLToPath(new URL('fixtures/probes.cpp', import.meta.url));
const DEFAULTS = 'libm random clock sort locale timezone directory-order memory threads'.split(' ');
const build = (...flags) => ({ compiler: 'g++', sources: [SOURCE], flags: ['-O1', ...flags] });
const lineOf = (probe) =>
  readFileSync(SOURCE, 'utf8')
    .split('\n')
    .findIndex((line) => line.includes(`name == "${probe}"`)) + 1;

afterEach(() => vi.unstubAllEnvs());

/** Runs probes in a new program, as a new peer with these differences would. */
async function run(probes, differences, program = { program: build() }, variables = {}) {
  for (const [name, value] of Object.entries({
    ...processVariables(differences, {}),
    ...variables,
  }))
    vi.stubEnv(name, value);
  const idle = globalThis[Symbol.for('lockcheck.idlePrograms')] ?? [];
  for (const { connection } of idle.splice(0)) connection.stop();
  globalThis[Symbol.for('lockcheck.preparedPrograms')]?.clear();
  vi.resetModules();
  const { nativeSimulation } = await import('./index.js');
  const { peer, uses, limits } = linkedPeer(differences);
  const simulation = await nativeSimulation(peer, program);
  for (const type of [probes].flat()) await simulation.apply({ type, args: null });
  const result = await simulation.state();
  await simulation.dispose();
  return { result, uses, limits };
}

test.each(['gcc', 'clang'])('%s builds the library with no warning', async (compiler) => {
  const folder = fileURLToPath(new URL('preload/', import.meta.url));
  const files = readdirSync(folder).filter((name) => name.endsWith('.c'));
  const flags = ['-Wall', '-Wextra', '-Werror', '-fsyntax-only'];
  await expect(runTool(compiler, [...flags, ...files.map((name) => folder + name)])).resolves.toBe(
    '',
  );
});

test('the library builds on glibc 2.28', async () => {
  const folder = fileURLToPath(new URL('preload/', import.meta.url));
  const files = readdirSync(folder).filter((name) => name.endsWith('.c'));
  const root = process.env.OLD_GLIBC_ROOT;
  expect(readFileSync(`${root}/usr/include/features.h`, 'utf8')).toMatch(/__GLIBC_MINOR__\s+28/);
  const args = [`--sysroot=${root}`, '-Werror', ...files.map((name) => folder + name)];
  await expect(compile('gcc', [...args, ...LIBRARY_FLAGS])).resolves.toBeTruthy();
});

describe('a difference changes its own probe and no other, and names the line', () => {
  test.each([
    ['libm', 'sine'],
    ['libm', 'power'],
    ['random', 'rand'],
    ['random', 'device'],
    ['random', 'urandom'],
    ['clock', 'date'],
    ['clock', 'budget'],
    ['sort', 'qsort'],
    ['locale', 'decimal'],
    ['timezone', 'hour'],
    ['directory-order', 'listing'],
    ['threads', 'cores'],
    ['memory', 'fresh'],
    ['memory', 'grown'],
    ['memory', 'order'],
    ['memory', 'hashed'],
    ['memory', 'stale'],
    ['ftz', 'flush'],
  ])('%s: %s', async (difference, probe) => {
    const { result: first } = await run(probe, []);
    const others = DEFAULTS.filter((other) => other !== difference);
    expect((await run(probe, others)).result).toBe(first);
    const { result, uses } = await run(probe, [difference]);
    expect(result).not.toBe(first);
    const hasLine = !['memory', 'ftz'].includes(difference);
    expect(uses.at(-1)).toMatchObject({
      difference,
      ...(hasLine && { file: SOURCE, line: lineOf(probe) }),
    });
  });
});

describe.each(['32-bit-build', 'arm-build'])('the library is in the %s too', (other) => {
  test.each([
    ['libm', 'sine'],
    ['random', 'device'],
    ['clock', 'date'],
    ['locale', 'decimal'],
    ['directory-order', 'listing'],
    ['memory', 'fresh'],
  ])('%s: %s', async (difference, probe) => {
    const { result: first } = await run(probe, []);
    expect((await run(probe, [other])).result).toBe(first);
    const { result, uses, limits } = await run(probe, [other, difference]);
    expect(result).not.toBe(first);
    expect([uses.at(-1).line, limits.size]).toEqual([
      difference === 'memory' ? undefined : lineOf(probe),
      0,
    ]);
  });

  test('waits end, and a crash has its frame', async () => {
    expect((await run('waits', [other, ...DEFAULTS])).result).toBe('waited');
    await expect(run('null', [other])).rejects.toMatchObject({
      [CRASH_PLACE]: { line: lineOf('null') },
    });
  });
});

describe('correct code is unharmed', () => {
  test('results on which libraries agree stay', async () => {
    const { result, uses } = await run('exact', ['libm']);
    expect([result, uses]).toEqual([(await run('exact', [])).result, []]);
  });

  test.each([[[]], [DEFAULTS]])('waits end, and freed memory is given back: %j', async (all) => {
    expect((await run('waits', all)).result).toBe('waited');
    expect((await run('churn', all)).result).toBe('small');
  });

  test.each([[[]], [DEFAULTS]])('every kind of timed wait takes its time: %j', async (all) => {
    expect((await run('deadlines', all)).result).toBe('wrong:');
  });

  test('a monotonic clock goes on over a restore, and starts again with a match', async () => {
    const { nativeSimulation } = await import('./index.js');
    const readings = [];
    for (let match = 0; match < 2; match++) {
      const game = await nativeSimulation(linkedPeer([]).peer, { program: build() });
      for (let round = 0; round < 3; round++) {
        await game.apply({ type: 'steady', args: null });
        readings.push(Number(await game.state()));
        await game.restore('');
      }
      await game.dispose();
    }
    expect(readings.slice(3)).toEqual(readings.slice(0, 3));
    expect(readings[0] < readings[1] && readings[1] < readings[2]).toBe(true);
  });

  test('earlier use of the heap changes neither its contents nor its order', async () => {
    expect((await run(['churn', 'fresh'], [])).result).toBe('0');
    expect((await run(['churn', 'order'], [])).result).toBe('1');
  });

  test("the game's helper processes are left alone", async () => {
    const { result } = await run('helper', DEFAULTS);
    expect(Math.abs(result - Date.now() / 1e6)).toBeLessThan(2);
  });
});

describe('a difference that cannot reach the program is said to be untested', () => {
  const script = (path) => ({ program: 'sh', args: ['-c', '"$0"; exit', path] });

  test('static linking, behind a script too', async () => {
    const path = await buildProgram(build('-static'));
    for (const program of [{ program: path }, script(path)]) {
      const { uses, limits } = await run(['sine', 'fresh'], DEFAULTS, program);
      expect(uses).toEqual([]);
      expect([...limits]).toEqual([
        [expect.stringContaining('statically linked'), expect.arrayContaining(DEFAULTS)],
      ]);
    }
  });

  test('a script alone is no obstacle', async () => {
    const { uses, limits } = await run('sine', ['libm'], script(await buildProgram(build())));
    expect([uses.at(-1).line, limits.size]).toEqual([lineOf('sine'), 0]);
  });

  test('no C compiler', async () => {
    const program = { program: await buildProgram(build()) };
    const { uses, limits } = await run('sine', ['libm'], program, { PATH: '' });
    expect([uses, [...limits.keys()]]).toEqual([
      [],
      [expect.stringContaining('cc is not installed')],
    ]);
  });

  test.each([
    ['locale', 'decimal', { LC_ALL: 'haw_US.UTF-8' }],
    ['timezone', 'hour', { TZDIR: '/no/such/folder' }],
  ])('a missing %s', async (difference, probe, variables) => {
    const { uses, limits } = await run(probe, [difference], undefined, variables);
    expect([uses, [...limits.values()]]).toEqual([[], [[difference]]]);
  });
});

describe('a crash has its frame', () => {
  test.each([
    ['null', 'SIGSEGV'],
    ['throw', 'std::out_of_range'],
    ['twice', 'freed before'],
  ])('%s', async (probe, words) => {
    await expect(run(probe, [])).rejects.toMatchObject({
      message: expect.stringContaining(words),
      [CRASH_PLACE]: { file: SOURCE, line: lineOf(probe) },
    });
  });

  test('a stack overflow', () => expect(run('overflow', [])).rejects.toThrow(/at recurse/));

  test('AddressSanitizer starts, keeps its heap, and gives its headline', async () => {
    const program = { program: build('-fsanitize=address') };
    const { uses, limits } = await run('sine', ['libm', 'memory'], program);
    expect([uses.at(-1).line, [...limits.values()]]).toEqual([lineOf('sine'), [['memory']]]);
    await expect(run('stale', DEFAULTS, program)).rejects.toMatchObject({
      message: expect.stringMatching(/\nAddressSanitizer: heap-use-after-free\n {2}at probe/),
      [CRASH_PLACE]: { file: SOURCE, line: lineOf('stale') },
    });
  });
});
