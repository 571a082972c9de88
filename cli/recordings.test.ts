import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check } from './library.js';
import { Project } from './testing/project.js';

const GAME = `import * as fc from 'fast-check';
import { readFileSync } from 'node:fs';
export default {
  name: 'herd',
  ticks: 12,
  commands: { breed: fc.nat(3) },
  create() {
    const feed = Number(readFileSync(new URL('feed', import.meta.url)));
    const herd = { tick: 0, goats: [] };
    return {
      apply: ({ args }) => void herd.goats.push({ age: args, weight: 0 }),
      step() {
        if (++herd.tick >= 7) for (const goat of herd.goats) goat.weight += feed;
      },
      state: () => herd,
      hash: () => 2n ** 60n + BigInt(herd.goats.reduce((sum, { weight }) => sum + weight, 0)),
    };
  },
};`;
const QUICK = {
  seed: 1,
  runs: 0,
  // These games' hashes leave fields out, which is for another property to find.
  property: 'hash-equality',
  explore: 0,
  workers: 1,
  differences: 'none',
  corpus: false,
} as const;

function herd(source = GAME) {
  const project = new Project();
  project.write('feed', '1');
  const subject = project.write('herd.mjs', source);
  return { project, run: (options: object) => check(subject, { ...QUICK, ...options }) };
}

/** One goat, and the hashes that the game gives with a feed of 1. */
const replay = (shift = 0) =>
  [
    `{"tick":${1 - shift},"type":"breed","args":0}`,
    `{"tick":${5 - shift},"hash":"${2n ** 60n}"}`,
    `{"tick":${9 - shift},"hash":${2n ** 60n + 3n}}`,
  ].join('\n');

test('each recording is held to its hashes, whatever becomes of the others', async () => {
  const { project, run } = herd();
  project.write('replays/a.jsonl', replay());
  project.write('replays/b.jsonl', '{"tick":');
  project.write('replays/c.jsonl', replay(1));
  const first = await run({ from: project.path('replays') });
  expect(first.subjects[0].recordings.map(({ status }) => status)).toEqual([
    'passed',
    'not-run',
    'passed',
  ]);
  expect(first.inconclusive).toEqual([expect.stringMatching(/b\.jsonl:1: is not a line of JSON/)]);

  project.write('feed', '2');
  const { failures } = await run({ from: project.path('replays/c.jsonl') });
  const message = expect.stringMatching(/hash of tick 8 is not met.* tick 4\..*on no difference/s);
  expect(failures).toMatchObject([
    { recording: project.path('replays/c.jsonl'), tick: 8, message },
  ]);
});

test('hashes that nothing can check are refused', async () => {
  const { project, run } = herd(GAME.replace('hash:', 'unused:'));
  await expect(run({ from: project.write('a.jsonl', replay()) })).rejects.toThrow(
    /has no hash\(\)/,
  );
});

test("a subject reads its game's own replays, of any name", async () => {
  const reader = `async readRecording([tick, weight], name) {
    if (name !== 'a.rep') throw new Error('not a replay');
    return [{ tick: 1, type: 'breed', args: 0 }, { tick, hash: 2n ** 60n + BigInt(weight) }];
  },`;
  const { project, run } = herd(GAME.replace('ticks: 12,', reader));
  project.write('replays/a.rep', Uint8Array.of(9, 3));
  project.write('replays/notes', '');
  expect((await run({ from: project.path('replays') })).subjects[0].recordings).toMatchObject([
    { status: 'passed' },
    { status: 'not-run', reason: expect.stringContaining('readRecording() failed: not a replay') },
  ]);
});

test('what is recorded names the tick and the field elsewhere, and outlives a new field', async () => {
  const [here, there] = [herd(), herd(GAME.replaceAll('\n', '\r\n'))];
  const filesOf = async ({ project, run }: typeof here) => {
    await run({ runs: 2, record: project.path('recorded') });
    const names = readdirSync(project.path('recorded'));
    return names.map((name) => readFileSync(project.path(`recorded/${name}`), 'utf8'));
  };
  const files = await filesOf(here);
  expect(files).toHaveLength(2);
  expect(await filesOf(there)).toEqual(files);

  const whole = files.find((text) => text.includes('"ticks":12'));
  const from = here.project.write('one.jsonl', whole.replaceAll('\n', '\r\n'));
  there.project.write('herd.mjs', GAME.replace('age: args,', 'horns: 2, age: args,'));
  const { verdict, subjects } = await there.run({ from });
  expect([verdict, subjects[0].warnings.join()]).toEqual([
    'pass',
    expect.stringContaining('goats.*.horns'),
  ]);
  there.project.write('feed', '2');
  expect((await there.run({ from })).failures).toMatchObject([{ tick: 7, path: 'goats.*.weight' }]);
});

test('a recording of format 1 is still met, and still tells a change', async () => {
  const folder = 'harness/recordings/fixtures';
  const options = { ...QUICK, from: `${folder}/kinds-01.lockcheck.jsonl` };
  const { verdict, subjects } = await check(`${folder}/kinds.ts`, options);
  expect([verdict, subjects[0].recordings, subjects[0].warnings]).toMatchObject([
    'pass',
    [{ status: 'passed' }],
    [],
  ]);
  const { failures } = await check(`${folder}/kinds.ts`, { ...options, defect: 'last-bit' });
  expect(failures).toMatchObject([{ tick: 2, path: 'floats' }]);
});
