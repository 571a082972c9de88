import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { check } from '../../cli/library.js';

const example = (path) => new URL(path, import.meta.url);
const options = { seed: 1, workers: 1, engine: 'bun' };

it('planck fails against Bun, as its stored case says', async () => {
  const corpus = fileURLToPath(example('../../corpus'));
  const { subjects } = await check(example('planck/pile.ts'), {
    ...options,
    engine: undefined,
    runs: 0,
    corpus,
  });
  expect(subjects[0].cases.map(({ status }) => status)).toEqual(
    Array(3).fill('failed-as-expected'),
  );
});

it.each(['rapier/pile.ts', 'planck/portable-pile.ts', 'bitecs/sorted-herd.ts'])(
  '%s passes against Bun, with snapshots going both ways',
  async (module) => {
    const report = await check(example(module), { ...options, runs: 6, corpus: false });
    expect(report).toMatchObject({ verdict: 'pass', failures: [] });
  },
);
