import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeSubject } from '../cli/vitest.js';
import battle from '../models/battle/subject.js';
import terrain from '../models/terrain/subject.js';

// A small budget, and every stored case. `npm run gate` searches with the full one.
describeSubject('battle', { runs: 8 });
describeSubject('terrain', { runs: 8 });

test.each([battle, terrain])('each defect of $name has a stored case', ({ name, defects }) => {
  const stored = readdirSync(`corpus/${name}`).map(
    (file) => JSON.parse(readFileSync(`corpus/${name}/${file}`, 'utf8')).defect,
  );
  expect(stored).toEqual(expect.arrayContaining(Object.keys(defects)));
});
