import { z } from 'zod';
import { TRACE_FORMAT } from './json-reader.js';

/** One line of a trace in lockcheck's own format. Other keys, such as a time stamp, are allowed and ignored. */
export const traceLineSchema = z
  .looseObject({
    format: z.literal(TRACE_FORMAT).optional(),
    tick: z.int().describe('If a tick comes again, its last line counts.'),
    hash: z
      .union([z.number(), z.string().min(1)])
      .describe("The game's checksum after this tick. An integer keeps all its digits."),
    state: z.unknown().optional().describe('Any JSON. Null means that none was recorded.'),
  })
  .meta({ title: 'One line of a lockcheck trace' });
