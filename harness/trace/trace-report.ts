import { isDeepStrictEqual } from 'node:util';
import type { Difference, DiffOptions } from './diff-entries.js';
import { diffStates, hashesOf, stateOf } from './diff-entries.js';
import { diffLines } from './diff-lines.js';
import { rankOf } from './key-names.js';
import type { Trace } from './read-trace.js';
import type { Tick } from './recent-ticks.js';
import { sameHash } from './same-hash.js';
import type { TraceEntry } from './trace-entry.js';

export type Place = { tick: number; lines: number[] };

const isLine = ({ syntax }: TraceEntry) => syntax === 'text';
const isBareHash = ({ hash, fields }: TraceEntry) =>
  hash !== undefined && Object.values(fields).every((value) => value === null);

/** Most entries are, and need no closer look. Equal rows may stand under other headers, though. */
const isCopy = (one: TraceEntry, other: TraceEntry) =>
  one.syntax === 'table'
    ? one.hash === other.hash && isDeepStrictEqual(one.fields, other.fields)
    : one.text !== '' && one.text === other.text && one.indent === other.indent;

/** What a comparison has found so far. Its fields are the JSON report. */
export class TraceReport {
  readonly format = 1;
  verdict: 'pass' | 'fail' | 'inconclusive' = 'inconclusive';
  /** Ticks on which both traces have a hash, or both have state. */
  ticksCompared = 0;
  hashesCompared = 0;
  /** Those on which both have state, up to the first whose state differs. */
  statesCompared = 0;
  overlap: { firstTick: number; lastTick: number } | null = null;
  /** The first tick on which the traces differ. A file with no tick is tick 0. */
  tick: number | null = null;
  /** The first path that differs, on the first tick whose state does. */
  path: string | null = null;
  /** The last tick compared before `tick`. */
  lastEqualTick: number | null = null;
  hash: (Place & { values: string[]; isStateEqual: boolean }) | null = null;
  state: (Place & { differences: Difference[] }) | null = null;
  /** Where only the order of entities differs. That is no difference while the hashes agree. */
  order: (Place & Difference & { isDifference: boolean }) | null = null;
  /** Keys and columns that were not compared on some tick, since only one trace has them. */
  unsharedKeys: string[] = [];

  constructor(readonly traces: Trace[]) {}

  /** Compares what the two traces say of one tick. */
  add(pair: Tick[], options: DiffOptions): void {
    const [{ tick }] = pair;
    const isEdge = pair.some(({ isFirst, isLast }) => isFirst || isLast);
    const sides = isEdge ? this.withoutEdges(pair) : pair.map(({ entries }) => entries);
    if (!sides) return;
    const place = { tick, lines: sides.map((entries) => entries[0]?.line) };
    const hashes = hashesOf(sides);
    const [first, second] = hashes;
    const hasHashes = first !== undefined && second !== undefined;
    const hashesAgree = hasHashes ? sameHash(first, second) : undefined;
    const isSettled = this.state !== null;
    const hasState = !isSettled && this.compareState(sides, place, hashesAgree, options);
    if (!hasHashes && !hasState && !isSettled) return;
    this.statesCompared += Number(hasState);
    if (hashesAgree === false && !this.hash) {
      const isStateEqual = hasState && !this.state && !this.order?.isDifference;
      this.hash = { ...place, values: hashes.map(String), isStateEqual };
    }
    if (this.tick === null && (this.hash || this.state || this.order?.isDifference))
      [this.tick, this.lastEqualTick] = [tick, this.overlap?.lastTick ?? null];
    this.hashesCompared += Number(hasHashes);
    this.ticksCompared++;
    this.overlap = { firstTick: this.overlap?.firstTick ?? tick, lastTick: tick };
    this.verdict = this.tick === null ? 'pass' : 'fail';
  }

  /** Returns whether both sides have any state. */
  private compareState(
    sides: TraceEntry[][],
    place: Place,
    hashesAgree: boolean | undefined,
    options: DiffOptions,
  ): boolean {
    const [own, other] = sides;
    if (own.length === other.length && own.every((one, at) => isCopy(one, other[at])))
      return !own.every(isBareHash);
    // Text is compared as lines, unless the other log has keys only.
    const [isText, isOtherText] = sides.map((entries) => entries.every(isLine));
    const records = sides.map((all) =>
      isText === isOtherText ? all.filter((one) => !isLine(one)) : all,
    );
    const states = records.map((entries, side) => stateOf(entries, records[1 - side], options));
    const hasCells = records.flat().some(({ syntax }) => syntax !== 'json');
    const unshared = new Set(this.unsharedKeys);
    for (const [side, state] of states.entries()) {
      for (const [key, value] of Object.entries(state)) {
        // JSON may omit a key that is false, but a dump or a further hash comes only now and then.
        const isDump = key === 'entities' ? hashesAgree !== undefined : value instanceof Object;
        const isColumn =
          !hasCells && hashesAgree && (this.ticksCompared === 0 || unshared.has(key));
        const isPart = isDump || isColumn || key === 'state' || rankOf(key, 'hash') >= 0;
        if (!isPart || (states[1 - side][key] ?? null) !== null || !this.traces[0].layout.tick)
          continue;
        if (key !== 'state') unshared.add(key);
        for (const one of states) delete one[key];
      }
    }

    const { differences, order } = diffStates(states, options, hasCells ? unshared : undefined);
    // Hashes that differ are reported as such.
    const lines = sides.map((all, side) => {
      const hash = hashesAgree === false && hashesOf(sides)[side];
      const masked = (one: TraceEntry) => ({ ...one, text: one.text.replace(`${hash}`, '…') });
      return all.filter(isLine).map((one) => (one.hash === hash ? masked(one) : one));
    });
    if (isText === isOtherText) differences.push(...diffLines(lines, options));
    this.unsharedKeys = [...unshared];

    const hasRowHashes = records[0].some(({ hash }) => hash !== undefined);
    const isDifference = !(hashesAgree ?? hasRowHashes);
    if (differences.length > 0) {
      const numbers = place.lines.map((line, side) => differences[0].lines?.[side] ?? line);
      this.state = { ...place, lines: numbers, differences };
      this.path = differences[0].path;
    } else if (order && (!this.order || (!this.order.isDifference && isDifference))) {
      this.order = { ...order, ...place, isDifference };
    }
    const hasKeys = Object.keys(states[0]).some((key) => !unshared.has(key));
    return hasKeys || differences.length > 0 || (isText && isOtherText && !own.every(isBareHash));
  }

  /** The entries to compare: where only one log starts or stops, its edge is no difference. */
  private withoutEdges(pair: Tick[]): TraceEntry[][] | undefined {
    const sides = pair.map(({ entries }) => entries);
    for (const [side, { isFirst, isLast }] of pair.entries()) {
      const [trace, other] = [this.traces[side], pair[1 - side]];
      if (isFirst && !other.isFirst && !trace.layout.isFooter) {
        sides[side] = sides[side].filter(({ tick }) => tick !== undefined);
        // A buffer of the latest lines may start in the middle of a tick.
        if (trace.layout.isSequence) sides[1 - side] = sides[1 - side].slice(-sides[side].length);
      }
      const last = isLast && trace.layout.tick ? sides[side].at(-1) : undefined;
      if (!last) continue;
      // If neither file ends in a line feed, that is how the program writes them.
      const isOpen = (entry?: TraceEntry) => entry && !entry.isEnded && entry.syntax !== 'json';
      const [own, whole] = [sides[side], sides[1 - side]].map(flattened);
      const isCut =
        trace.cutLine !== null ||
        (isOpen(last) && !isOpen(other.entries.at(-1)) && whole[own.length] !== '\0');
      // The beginning of a key that is not compared may be left over.
      const isBeginning = whole.startsWith(own) || whole === own.replace(/[\0 ][a-z_]+[=:]?$/i, '');
      if (isCut && isBeginning && whole !== own && this.ticksCompared > 0) {
        trace.cutLine ??= last.line;
        return undefined;
      }
      // Such as "End of log", or the total under a table.
      const isFooter = (one: TraceEntry) =>
        isLine(one) && (!trace.layout.shape || (!other.isLast && !/\d/.test(one.text)));
      const { length } = sides[1 - side];
      if (sides[side].slice(length).every(isFooter)) sides[side] = sides[side].slice(0, length);
    }
    return sides;
  }
}

/** All that entries say, in such a form that a cut leaves a mere beginning of it. */
function flattened(entries: TraceEntry[]): string {
  const values = ({ hash, fields }: TraceEntry) =>
    [hash, ...Object.values(fields)].join('\n').trim();
  return entries.map((entry) => (isLine(entry) ? entry.text : values(entry))).join('\0');
}
