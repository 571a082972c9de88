import { writeText } from '../harness/plumbing/files.js';
import { JSON_SCHEMAS } from './json-schemas.js';

for (const [path, schema] of Object.entries(JSON_SCHEMAS)) {
  await writeText(path, `${JSON.stringify(schema, null, 2)}\n`);
}
