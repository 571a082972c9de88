import * as z from 'zod';
import { caseSchema } from '../harness/corpus/case-schema.js';
import { reportSchema } from '../harness/run/report-schema.js';
import { traceLineSchema } from '../harness/trace/trace-line.js';

// Each describes what lockcheck accepts. Draft 7 is the one that all editors and validators read.
const published = (schema: z.ZodType) => z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });

/** Path → JSON Schema, for each stored format. */
export const JSON_SCHEMAS = {
  'schemas/case.json': published(caseSchema),
  'schemas/report.json': published(reportSchema),
  'schemas/trace-line.json': published(traceLineSchema),
};
