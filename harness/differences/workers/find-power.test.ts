import * as fs from 'node:fs';
import * as url from 'node:url';
import { expect, test } from 'vitest';
import { scratchFolder } from '../testing/run-probes.js';
import { findPower } from './find-power.js';

test.each([
  ['speed ** 1.5', true],
  ['mass **= 20', true],
  ['2 ** (x / 12)', true],
  ['x ** 2 + y ** 0.5 + 2 ** 32 + 3n ** n', false],
  ['/** a ** b */ "**bold**" // a ** b', false],
])('%s may differ between engines: %s', (code, differs) => {
  expect(findPower(code, true, { fs, url })).toBe(differs ? 'its code' : undefined);
});

test('the files that a worker imports are read too', () => {
  fs.writeFileSync(`${scratchFolder}/worker.cjs`, "require('./worker.cjs'); require('./curve');");
  fs.writeFileSync(`${scratchFolder}/curve.js`, 'exports.curve = (x) => x ** 1.1;');
  expect(findPower(`${scratchFolder}/worker.cjs`, false, { fs, url })).toMatch(/curve\.js$/);
});
