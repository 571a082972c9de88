import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { check } from '../../cli/library.js';
import { Project } from '../../cli/testing/project.js';

const example = (path) => fileURLToPath(new URL(path, import.meta.url));
const CORPUS = example('../../corpus');
const options = { seed: 1, workers: 1 };
const statusesOf = (report) =>
  report.subjects[0].cases.map(({ status }) => status).filter((status) => status !== 'not-run');

it('Rapier passes every property', async () => {
  const report = await check(example('rapier/pile.ts'), { ...options, runs: 4, corpus: false });
  expect(report.failures).toEqual([]);
  expect(report.subjects[0].properties.map(({ status }) => status)).toEqual(
    Array(3).fill('passed'),
  );
});

describe('Telegraph', () => {
  const play = (more) =>
    check(example('telegraph/tug-of-war.ts'), { ...options, corpus: false, runs: 20, ...more });

  it('passes where packets are late or lost', async () => {
    expect((await play({})).verdict).toBe('pass');
  });

  it.each([
    [
      { defect: 'stamina-not-loaded', differences: ['delay'] },
      { kind: 'desync', pattern: 'stamina.*', peers: 2 },
    ],
    [{ differences: ['reorder'] }, { kind: 'crash', differences: ['reorder'], network: 1 }],
  ])('fails with %j', async (more, failure) => {
    expect((await play(more)).failures).toMatchObject([failure]);
  });
});

describe.each([
  ['planck', 'planck/pile.ts', 'planck-portable', 'planck/portable-pile.ts'],
  ['bitecs', 'bitecs/herd.ts', 'bitecs-sorted', 'bitecs/sorted-herd.ts'],
])('%s', (name, module, remedyName, remedy) => {
  it('fails its stored cases', async () => {
    const report = await check(example(module), { ...options, runs: 0, corpus: CORPUS });
    expect(new Set(statusesOf(report))).toEqual(new Set(['failed-as-expected']));
  });

  it('passes them, and a search, with the remedy', async () => {
    const corpus = new Project().folder;
    const folder = join(corpus, remedyName);
    mkdirSync(folder);
    for (const file of readdirSync(join(CORPUS, name))) {
      const stored = JSON.parse(readFileSync(join(CORPUS, name, file), 'utf8'));
      const subject = relative(folder, example(remedy));
      writeFileSync(join(folder, file), JSON.stringify({ ...stored, subject, expect: 'pass' }));
    }
    const report = await check(example(remedy), { ...options, runs: 4, corpus });
    expect(report.failures).toEqual([]);
    expect(new Set(statusesOf(report))).toEqual(new Set(['passed']));
  });
});

describe.each([
  ['chess/chess.ts', 'forgets-en-passant', { path: 'fen' }, 10],
  ['pong/pong.ts', 'unsaved-button', { pattern: 'paddles.*.isSmashing' }, 1],
])('%s', (module, defect, failure, commandsMax) => {
  const quick = { ...options, corpus: false, differences: ['local-player'] };

  it('passes every property', async () => {
    const { verdict, subjects } = await check(example(module), { ...quick, runs: 6 });
    expect(verdict).toBe('pass');
    expect(subjects[0].properties.map(({ status }) => status)).toEqual(Array(3).fill('passed'));
  });

  it(`fails with ${defect}`, async () => {
    const property = 'snapshot-round-trip';
    const { failures } = await check(example(module), { ...quick, defect, property });
    expect(failures).toMatchObject([{ property, differences: [], ...failure }]);
    expect(failures[0].commands).toBeLessThanOrEqual(commandsMax);
  });
});
