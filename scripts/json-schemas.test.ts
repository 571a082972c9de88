import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { JSON_SCHEMAS } from './json-schemas.js';

test.for(Object.entries(JSON_SCHEMAS))('%s is current; if not, `npm run schemas`', (entry) => {
  const [path, schema] = entry;
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual(schema);
});
