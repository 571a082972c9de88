import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { reportSchema } from '../harness/run/report-schema.js';

function fieldsOf(schema) {
  const own = Object.entries(schema.properties ?? {});
  const below = [schema.items, schema.additionalProperties].filter(Boolean);
  return [
    ...own.flatMap(([name, field]) => (name === 'caseData' ? name : [name, ...fieldsOf(field)])),
    ...below.flatMap(fieldsOf),
  ];
}

test('the manual names every field of the JSON report', () => {
  const page = readFileSync('docs/formats.md', 'utf8');
  const fields = fieldsOf(z.toJSONSchema(reportSchema));
  expect(fields).toContain('ticksUntilNoticedSum');
  expect(fields.filter((field) => !page.includes(`\`${field}\``))).toEqual([]);
});
