import { stat } from 'node:fs/promises';
import { InputError } from '../plumbing/input-error.js';
import { plainText } from '../plumbing/text.js';
import {
  DIFFERENCES_SHOWN_MAX,
  type Difference,
  type DiffOptions,
  diffRecorded,
  isCutShortOf,
  sharedEntities,
  sharedFields,
} from './diff-entries.js';
import type { LogOptions } from './find-layout.js';
import { rankOf } from './key-names.js';
import { readTrace, type TraceSummary, unreadTrace } from './read-trace.js';
import { type Held, TooFarBack } from './recent-ticks.js';
import { sameHash } from './same-hash.js';
import type { TraceEntry } from './trace-entry.js';

/** Going back further than this is not taken for a rollback unless the user says so. */
const ROLLBACK_TICKS_MAX = 1000;
const HELD_CHARACTERS_OF_FILE = 2 * 1024;
const HELD_CHARACTERS_OF_PIPE = 128 * 1024;

export type CompareOptions = DiffOptions & LogOptions;

interface Place {
  tick: number;
  lines: [number, number];
}

export interface TraceReport {
  format: 1;
  verdict: 'pass' | 'fail' | 'inconclusive';
  traces: [TraceSummary, TraceSummary];
  /** Ticks on which both traces have a hash, or both have state. */
  ticksCompared: number;
  hashesCompared: number;
  /** Those on which both have state, up to the first whose state differs. */
  statesCompared: number;
  overlap: { firstTick: number; lastTick: number } | null;
  /** The first tick on which the traces differ. */
  tick: number | null;
  /** The first path that differs, on the first tick whose state does. */
  path: string | null;
  /** The last tick compared before `tick`. */
  lastEqualTick: number | null;
  hash: (Place & { values: [string, string]; isStateEqual: boolean }) | null;
  state: (Place & { differences: Difference[] }) | null;
  /** Where only the order of entities differs. That is no difference while the hashes agree. */
  order: (Place & Difference & { isDifference: boolean }) | null;
  /** Keys that differ from the start although the hashes agree, and so are each peer's own. */
  ownKeys: string[];
  /** Keys and columns that were not compared on some tick, since only one trace has them. */
  unsharedKeys: string[];
}

/**
 * Compares two traces on the ticks that both have, in constant memory. Both are read to the end,
 * since a tick that comes again later, after a rollback, would make a difference a false alarm.
 */
export async function compareTraces(
  paths: readonly [string, string],
  options: CompareOptions,
): Promise<TraceReport> {
  // Most traces never go back, so few ticks are held at first. A file can be read again; a pipe cannot.
  const areFiles = (
    await Promise.all(paths.map((path) => stat(path).catch(() => undefined)))
  ).every((one) => one?.isFile());
  const characters = areFiles ? HELD_CHARACTERS_OF_FILE : HELD_CHARACTERS_OF_PIPE;
  for (let ticksHeld = options.rollback ?? 0; ; ) {
    const report = emptyReport(paths);
    try {
      await fillIn(report, options, { ticks: ticksHeld, characters });
      return report;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!(error.cause instanceof TooFarBack)) {
        const found =
          report.tick === null
            ? ''
            : ` Up to there, the traces first differ at tick ${report.tick}.`;
        throw new InputError(`${error.message}${found}`);
      }
      const { ticks } = error.cause;

      if (!areFiles || ticks <= ticksHeld || ticks > ROLLBACK_TICKS_MAX) throw error;
      ticksHeld = 2 * ticks;
    }
  }
}

async function fillIn(report: TraceReport, options: CompareOptions, held: Held): Promise<void> {
  const unshared = new Set<string>();
  const compare = tickComparer(report, options, unshared);
  const readers = report.traces.map((summary) => readTrace(summary, options, held));
  try {
    const queues: TraceEntry[][] = [[], []];
    const isOpen = [true, true];
    while (isOpen[0] || isOpen[1]) {
      for (const side of [0, 1]) {
        while (isOpen[side] && queues[side].length === 0) {
          const { value } = await readers[side].next();
          isOpen[side] = value !== undefined;
          queues[side] = value?.reverse() ?? [];
        }
      }
      const [firsts, seconds] = queues;
      // Once one trace has ended, the other is only read on.
      if (!isOpen[0] || !isOpen[1]) queues.fill([]);
      while (firsts.length > 0 && seconds.length > 0) {
        const [first, second] = [firsts[firsts.length - 1], seconds[seconds.length - 1]];
        if (first.tick === second.tick) compare(first, second);
        if (first.tick <= second.tick) firsts.pop();
        if (first.tick >= second.tick) seconds.pop();
      }
    }
  } finally {
    await Promise.all(readers.map((reader) => reader.return()));
  }
  report.unsharedKeys = [...unshared];
  report.path = report.state?.differences[0].path ?? null;
  if (report.overlap) report.verdict = report.tick === null ? 'pass' : 'fail';
}

function tickComparer(report: TraceReport, options: CompareOptions, unshared: Set<string>) {
  /** The pairs of values that both entries have recorded. */
  function partsOf(first: TraceEntry, second: TraceEntry, hashesAgree: boolean | undefined) {
    const parts: [unknown, unknown][] = [];
    if (first.state !== undefined && second.state !== undefined)
      parts.push([first.state, second.state]);
    else if (
      first.fields &&
      second.fields &&
      first.state === undefined &&
      second.state === undefined
    ) {
      const fields = sharedFields(first.fields, second.fields, unshared);
      for (const key of Object.keys(fields[0])) {
        if (hashesAgree && isOwn(key, [fields[0][key], fields[1][key]])) report.ownKeys.push(key);
      }
      for (const key of report.ownKeys) for (const side of fields) delete side[key];
      const isIgnored = hashesAgree && first.isFormat1 && second.isFormat1;
      if (!isIgnored && Object.keys(fields[0]).length > 0) parts.push(fields);
    }
    if (first.entities && second.entities) {
      parts.push(sharedEntities([first, second], report.traces[0].layout?.id ?? [], unshared));
    }
    return parts;
  }

  const isOwn = (key: string, values: [unknown, unknown]) =>
    !options.state &&
    report.ticksCompared === 0 &&
    rankOf(key, 'hash', {}) < 0 &&
    values.every((value) => typeof value !== 'object') &&
    diffRecorded(values, true, options).differences.length > 0;

  function compareHashes(first: TraceEntry, second: TraceEntry): boolean | undefined {
    if (first.hash === undefined || second.hash === undefined) return undefined;
    const isSame = sameHash(first.hash, second.hash);
    if (isSame === undefined && !report.hash) throw incomparable(report, [first, second]);
    report.hashesCompared++;
    return isSame === true;
  }

  return (first: TraceEntry, second: TraceEntry): void => {
    const cutSide = isCutShortOf(first, second) ? 0 : isCutShortOf(second, first) ? 1 : undefined;
    if (cutSide !== undefined) {
      report.traces[cutSide].cutLine ??= [first, second][cutSide].line;
      return;
    }
    const { tick } = first;
    const place: Place = { tick, lines: [first.line, second.line] };
    const hashesAgree = compareHashes(first, second);
    const parts =
      report.state && hashesAgree !== undefined ? [] : partsOf(first, second, hashesAgree);
    if (hashesAgree === undefined && parts.length === 0) return;

    const comparesState = !report.state && parts.length > 0;
    if (comparesState) report.statesCompared++;
    const isText = first.syntax !== 'json' || second.syntax !== 'json';
    // Equal rows may stand under other headers.
    if (comparesState && (isText || first.text !== second.text || first.text === '')) {
      const found = parts.map((part) => diffRecorded(part, isText, options));
      const differences = found.flatMap((one) => one.differences).slice(0, DIFFERENCES_SHOWN_MAX);
      const order = found.find((one) => one.order)?.order;
      const isDifference = !(hashesAgree ?? hasHashOfEachEntity(first));
      if (differences.length > 0) report.state = { ...place, differences };
      else if (order && (!report.order || (!report.order.isDifference && isDifference))) {
        report.order = { ...place, ...order, isDifference };
      }
    }
    if (hashesAgree === false && !report.hash) {
      const isStateEqual = comparesState && !report.state && !report.order?.isDifference;
      report.hash = { ...place, values: [`${first.hash}`, `${second.hash}`], isStateEqual };
    }
    if (report.tick === null && (report.hash || report.state || report.order?.isDifference)) {
      report.tick = tick;
      report.lastEqualTick = report.overlap?.lastTick ?? null;
    }
    report.ticksCompared++;
    report.overlap = { firstTick: report.overlap?.firstTick ?? tick, lastTick: tick };
  };
}

function hasHashOfEachEntity({ entities }: TraceEntry): boolean {
  const [fields = {}] = entities?.values() ?? [];
  return Object.keys(fields).some((key) => rankOf(key, 'hash', {}) >= 0);
}

function emptyReport([first, second]: readonly [string, string]): TraceReport {
  return {
    format: 1,
    verdict: 'inconclusive',
    traces: [unreadTrace(first), unreadTrace(second)],
    ticksCompared: 0,
    hashesCompared: 0,
    statesCompared: 0,
    overlap: null,
    tick: null,
    path: null,
    lastEqualTick: null,
    hash: null,
    state: null,
    order: null,
    ownKeys: [],
    unsharedKeys: [],
  };
}

function incomparable({ traces }: TraceReport, entries: readonly TraceEntry[]): InputError {
  const [first, second] = entries.map(({ line }, side) => `${traces[side].path}:${line}`);
  return new InputError(
    plainText(
      `${first} and ${second}: one hash is a number and the other a string of another kind. ` +
        'Write both in one way, or start hexadecimal with 0x.',
    ),
  );
}
