import { InputError } from '../plumbing/input-error.js';
import { plainText } from '../plumbing/text.js';
import { diffState, type StateDifference } from '../state/diff-state.js';
import { readTrace, type TraceEntry, type TraceSummary } from './read-trace.js';
import { sameHash } from './same-hash.js';

interface Place {
  tick: number;
  lines: [number, number];
}

export interface TraceReport {
  format: 1;
  verdict: 'pass' | 'fail' | 'inconclusive';
  traces: [TraceSummary, TraceSummary];
  /** Ticks that both traces have. */
  ticksCompared: number;
  /** Those of them on which both have state, up to the first whose state differs. */
  statesCompared: number;
  overlap: { firstTick: number; lastTick: number } | null;
  /** The first tick on which hash or state differs. */
  tick: number | null;
  /** The first path that differs, on the first tick whose state does. */
  path: string | null;
  /** The last tick compared before `tick`. */
  lastEqualTick: number | null;
  hash: (Place & { values: [string, string]; isStateEqual: boolean }) | null;
  state: (Place & { differences: Pick<StateDifference, 'path' | 'values'>[] }) | null;
}

export const DIFFERENCES_SHOWN_MAX = 10;

/**
 * Compares two traces on the ticks that both have, in constant memory. Both are read to the end,
 * since a tick that comes again later, after a rollback, would make a difference a false alarm.
 */
export async function compareTraces(
  paths: readonly [string, string],
  { exact }: { exact: boolean },
): Promise<TraceReport> {
  const report = emptyReport(paths);
  const stateDifferences = (first: TraceEntry, second: TraceEntry) =>
    first.state === undefined || second.state === undefined || first.text === second.text
      ? []
      : diffState(first.state, second.state, { exact, countMax: DIFFERENCES_SHOWN_MAX });
  const agree = (first: TraceEntry, second: TraceEntry) =>
    sameHash(first.hash, second.hash) === true && stateDifferences(first, second).length === 0;

  function compare(first: TraceEntry, second: TraceEntry): void {
    const { tick } = first;
    const place: Place = { tick, lines: [first.line, second.line] };
    const comparesState = !report.state && first.state !== undefined && second.state !== undefined;
    if (comparesState) {
      report.statesCompared++;
      const differences = stateDifferences(first, second).map(({ path, values }) => ({
        path,
        values,
      }));
      if (differences.length > 0) report.state = { ...place, differences };
    }
    if (!report.hash) {
      const isSame = sameHash(first.hash, second.hash);
      if (isSame === undefined) throw incomparable(paths, [first, second]);
      const isStateEqual = comparesState && !report.state;
      if (!isSame)
        report.hash = { ...place, values: [`${first.hash}`, `${second.hash}`], isStateEqual };
    }
    if (report.tick === null && (report.hash || report.state)) {
      report.tick = tick;
      report.lastEqualTick = report.overlap?.lastTick ?? null;
    }
    report.ticksCompared++;
    report.overlap = { firstTick: report.overlap?.firstTick ?? tick, lastTick: tick };
  }

  const [firsts, seconds] = report.traces.map((summary) => readTrace(summary, agree));
  try {
    let first = (await firsts.next()).value;
    let second = (await seconds.next()).value;
    while (first || second) {
      const lead = (first ? first.tick : Infinity) - (second ? second.tick : Infinity);
      if (first && second && lead === 0) compare(first, second);
      if (lead <= 0) first = (await firsts.next()).value;
      if (lead >= 0) second = (await seconds.next()).value;
    }
  } catch (error) {
    if (!(error instanceof InputError) || report.tick === null) throw error;
    throw new InputError(
      `${error.message} Up to there, the traces first differ at tick ${report.tick}.`,
    );
  } finally {
    await Promise.all([firsts.return(), seconds.return()]);
  }

  report.path = report.state?.differences[0].path ?? null;
  if (report.overlap) report.verdict = report.tick === null ? 'pass' : 'fail';
  return report;
}

function emptyReport([first, second]: readonly [string, string]): TraceReport {
  const unread = { ticks: 0, firstTick: null, lastTick: null, repeatedLines: 0, cutLine: null };
  return {
    format: 1,
    verdict: 'inconclusive',
    traces: [
      { path: first, ...unread },
      { path: second, ...unread },
    ],
    ticksCompared: 0,
    statesCompared: 0,
    overlap: null,
    tick: null,
    path: null,
    lastEqualTick: null,
    hash: null,
    state: null,
  };
}

function incomparable(paths: readonly string[], entries: readonly TraceEntry[]): InputError {
  const [first, second] = entries.map(({ line }, side) => `${paths[side]}:${line}`);
  return new InputError(
    plainText(
      `${first} and ${second}: one hash is a number and the other a string of another kind. ` +
        'Write both in one way, or start hexadecimal with 0x.',
    ),
  );
}
