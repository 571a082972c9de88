import { expect, test } from 'vitest';
import { makeTempFolder } from './files.js';

test('a temporary folder that is missing is bad input', () => {
  expect(() => makeTempFolder('lockcheck-', '/no/such/folder')).toThrow(
    expect.objectContaining({
      name: 'InputError',
      message: expect.stringContaining('/no/such/folder cannot be used: it does not exist'),
    }),
  );
});
