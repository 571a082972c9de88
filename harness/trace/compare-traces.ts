import { stat } from 'node:fs/promises';
import { InputError } from '../plumbing/input-error.js';
import { plainText } from '../plumbing/text.js';
import type { DiffOptions } from './diff-entries.js';
import { Trace } from './read-trace.js';
import { type Held, type Tick, TooFarBack } from './recent-ticks.js';
import { TraceReport } from './trace-report.js';

/** Going back further than this is not taken for a rollback unless the user says so. */
const ROLLBACK_TICKS_MAX = 1000;
/** Most traces never go back, so little is held at first. But a pipe cannot be read again. */
const HELD_CHARACTERS = { file: 2 * 1024, pipe: 128 * 1024 };

export interface CompareOptions extends DiffOptions {
  /** How many ticks a log may go back. Giving it also says that a repeated tick is a rollback. */
  rollback?: number;
}

/**
 * Compares two traces on the ticks that both have, holding only a few. Both are read to the end,
 * since a tick that comes again later, after a rollback, would make a difference a false alarm.
 */
export async function compareTraces(paths: readonly string[], options: CompareOptions) {
  const stats = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  const areFiles = stats.every((one) => one?.isFile());
  const characters = HELD_CHARACTERS[areFiles ? 'file' : 'pipe'];
  const held: Held = { ticks: options.rollback ?? 0, characters, isAsked: !!options.rollback };
  while (true) {
    const report = new TraceReport(paths.map((path) => new Trace(path)));
    const readers = report.traces.map((trace) => trace.read(options, held));
    try {
      await pairTicks(report, readers, options);
      return report;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const ticks = error.cause instanceof TooFarBack ? error.cause.ticks : 0;
      if (ticks === 0 && report.tick !== null)
        error.message += ` Up to there, the traces first differ at tick ${report.tick}.`;
      if (!areFiles || ticks <= held.ticks || ticks > ROLLBACK_TICKS_MAX) throw error;
      held.ticks = 2 * ticks;
    } finally {
      await Promise.all(readers.map((reader) => reader.return()));
    }
  }
}

async function pairTicks(
  report: TraceReport,
  readers: AsyncIterator<Tick[], void>[],
  options: DiffOptions,
) {
  for (const reader of readers) await reader.next();
  const layouts = report.traces.map(({ layout }) => layout);
  const [first, second] = layouts;
  // A short log in hexadecimal may happen to have no letter.
  if (first.tick === second.tick)
    first.isHexadecimal = second.isHexadecimal ||= first.isHexadecimal;
  const queues: (Tick[] | undefined)[] = [[], []];
  while (queues[0] || queues[1]) {
    for (const side of [0, 1]) {
      // Once one trace has ended, the other is only read on.
      if (queues[side] && (queues[side].length === 0 || !queues[1 - side]))
        queues[side] = (await readers[side].next()).value?.reverse();
    }
    while (queues[0]?.length && queues[1]?.length) {
      if (!first.tick !== !second.tick) {
        const { path } = report.traces[first.tick ? 1 : 0];
        const cause = 'no line has a tick under a usual name, but the other log has ticks';
        throw new InputError(plainText(`${path}: ${cause}. Name the key with --tick.`));
      }
      const pair = queues.map((queue) => queue?.at(-1) as Tick);
      const tick = Math.min(pair[0].tick, pair[1].tick);
      for (const side of [0, 1]) if (pair[side].tick === tick) queues[side]?.pop();
      const lacking = pair.findIndex((one) => one.tick !== tick);
      if (lacking >= 0) {
        // In text that tells of events, a tick that one peer passed in silence is a difference.
        const isEvent = first.isSequence || pair[1 - lacking].entries.every(({ hash }) => !hash);
        const isText = first.shape && second.shape && (first.isUneven || second.isUneven);
        if (!isEvent || !isText || pair[lacking].isFirst) continue;
        pair[lacking] = { tick, entries: [] };
      }
      report.add(pair, options);
    }
  }
}
