import { z } from 'zod';

export const TRACE_FORMAT = 1;

const expecting = (what: string) => ({
  error: ({ input }: { input?: unknown }) =>
    input === undefined ? 'is missing' : `must be ${what}`,
});

/** One line of a trace. Other keys, such as a time stamp, are allowed and ignored. */
export const traceLineSchema = z
  .looseObject(
    {
      format: z.literal(TRACE_FORMAT, expecting(`${TRACE_FORMAT}`)).optional(),
      tick: z.int(expecting('a whole number')).describe('Rises from line to line.'),
      hash: z
        .union(
          [z.number(), z.string().min(1, 'must not be empty')],
          expecting('a finite number or a string'),
        )
        .describe("The game's checksum after this tick. An integer keeps all its digits."),
      state: z.unknown().optional().describe('Any JSON. Null means that none was recorded.'),
    },
    expecting('an object with "tick" and "hash"'),
  )
  .meta({ title: 'One line of a lockcheck trace' });
