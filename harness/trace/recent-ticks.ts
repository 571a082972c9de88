import { isDeepStrictEqual } from 'node:util';
import { LineError } from '../plumbing/json-lines/line-error.js';
import { sameHash } from './same-hash.js';
import type { TraceEntry } from './trace-entry.js';

/** Rollback libraries predict up to eight ticks, so they may return that far to a match's start. */
const FIRST_ROLLBACK_TICKS_MAX = 8;

/** How far back a rollback is followed: this many ticks, or this much text if that is more. */
export interface Held {
  ticks: number;
  characters: number;
}

export interface RewriteCounts {
  /** Lines that only said again what an earlier one did. */
  repeatedLines: number;
  /** How often a tick was written again with other content. */
  rewrittenTicks: number;
  /** The most ticks that one rollback wrote again. */
  rollbackTicksMax: number;
}

/** A trace went back to a tick that has been compared already. */
export class TooFarBack extends LineError {
  constructor(
    from: number,
    to: number,
    readonly ticks = from - to + 1,
  ) {
    super(
      `goes back from tick ${from} to tick ${to}. If that is a rollback, add --rollback ${ticks}. ` +
        'If another match starts here, give each match a file of its own',
    );
  }
}

/**
 * Holds a trace's latest ticks back, in order, since a later line may add to one or replace it.
 * The last that is written for a tick counts.
 */
export class RecentTicks {
  private readonly held: TraceEntry[] = [];
  private characters = 0;
  private releasedTick = -Infinity;
  /** The lines in a row that belong to one tick. */
  private open: TraceEntry | undefined;
  /** The tick last written, during a rollback that has not caught up yet. */
  private rollbackTick: number | undefined;

  constructor(
    private readonly counts: RewriteCounts,
    private readonly limit: Held,
    /** The user has said that the trace rolls back. */
    private readonly isRollbackKnown: boolean,
  ) {}

  add(entry: TraceEntry): void {
    const { open } = this;
    if (open?.tick === entry.tick && !this.startsAgain(open, entry)) {
      this.join(open, entry);
      return;
    }
    this.close();
    const head = this.held.at(-1)?.tick ?? entry.tick;
    const [first] = this.held;
    const mayBeNewMatch =
      !this.isRollbackKnown &&
      this.releasedTick === -Infinity &&
      this.held.length > FIRST_ROLLBACK_TICKS_MAX + 1 &&
      first.tick === entry.tick &&
      overlaps(first, entry);
    if (mayBeNewMatch || entry.tick <= this.releasedTick) throw new TooFarBack(head, entry.tick);
    this.open = entry;
  }

  /** Gives up the ticks that are too old to be written again. */
  release(): TraceEntry[] {
    const { held } = this;
    const oldestKept = Math.min(
      (held.at(-1)?.tick ?? 0) - this.limit.ticks,
      this.open?.tick ?? Infinity,
    );
    let count = 0;
    while (this.characters > this.limit.characters && held[count].tick < oldestKept) {
      this.characters -= sizeOf(held[count]);
      this.releasedTick = held[count++].tick;
    }
    return held.splice(0, count);
  }

  /** Gives up all ticks, but for predictions that an unfinished rollback was about to replace. */
  end(isCut: boolean): TraceEntry[] {
    if (isCut && this.open?.entities) this.open.mayBeCut ??= 'after its last line';
    this.close();
    return this.held.splice(0).filter(({ tick }) => tick <= (this.rollbackTick ?? tick));
  }

  private startsAgain(open: TraceEntry, entry: TraceEntry): boolean {
    if (hashesDiffer(open, entry)) return true;
    if (entry.entities)
      return open.entities?.keys().next().value === entry.entities.keys().next().value;
    const isUnclear =
      open.hash === undefined && entry.hash === undefined && open.fields && entry.fields;
    if (isUnclear && !this.isRollbackKnown && !isDeepStrictEqual(open.fields, entry.fields)) {
      throw new LineError(
        `repeats tick ${entry.tick} of line ${open.line} with other values. If each line is an ` +
          'entity, name the key that tells them apart with --id. If the last line counts, add --rollback 1',
      );
    }
    return overlaps(open, entry);
  }

  private join(earlier: TraceEntry, later: TraceEntry): void {
    earlier.text = earlier.text && later.text && `${earlier.text}\n${later.text}`;
    earlier.hash ??= later.hash;
    earlier.state = later.state ?? earlier.state;
    // The keys beside a hash are surer to be state than those of another line.
    if (later.hash !== undefined) earlier.fields = later.fields ?? earlier.fields;
    earlier.fields ??= later.fields;
    earlier.mayBeCut = later.mayBeCut;
    for (const [label, fields] of later.entities ?? []) {
      earlier.entities ??= new Map();
      earlier.entities.set(label, fields);
    }
  }

  private close(): void {
    const { open: entry, held, counts } = this;
    if (!entry) return;
    this.open = undefined;
    if (entry.tick > (held.at(-1)?.tick ?? -Infinity)) {
      this.rollbackTick = undefined;
      held.push(entry);
      this.characters += sizeOf(entry);
      return;
    }
    const at = held.findLastIndex(({ tick }) => tick < entry.tick) + 1;
    const earlier = held[at];
    if (this.rollbackTick !== undefined) this.rollbackTick = entry.tick;
    if (earlier.tick !== entry.tick) {
      held.splice(at, 0, entry);
      this.characters += sizeOf(entry);
      return;
    }
    this.characters -= sizeOf(earlier);
    if (!overlaps(earlier, entry)) this.join(earlier, entry);
    else if (entry.mayBeCut) this.rollbackTick = entry.tick - 1;
    else if (saysTheSame(earlier, entry)) {
      counts.repeatedLines += entry.entities?.size ?? 1;
      if (entry.state !== undefined || entry.fields) held[at] = entry;
    } else {
      counts.rewrittenTicks++;
      counts.rollbackTicksMax = Math.max(counts.rollbackTicksMax, held.length - at);
      this.rollbackTick = entry.tick;
      held[at] = entry;
    }
    this.characters += sizeOf(held[at]);
  }
}

const sizeOf = ({ text }: TraceEntry) => text.length + 1;

function hashesDiffer({ hash: earlier }: TraceEntry, { hash: later }: TraceEntry): boolean {
  return earlier !== undefined && later !== undefined && !sameHash(earlier, later);
}

/** Whether the later entry is the tick once more, and not more of the tick. */
function overlaps(earlier: TraceEntry, later: TraceEntry): boolean {
  if (hashesDiffer(earlier, later)) return true;
  if (later.entities)
    return [...later.entities.keys()].some((label) => earlier.entities?.has(label));
  if (earlier.hash !== undefined || later.hash !== undefined) {
    return earlier.hash !== undefined && later.hash !== undefined;
  }
  return !earlier.entities;
}

function saysTheSame(earlier: TraceEntry, later: TraceEntry): boolean {
  const parts = [
    'state',
    'entities',
    ...(later.hash === undefined ? ['fields' as const] : []),
  ] as const;
  return (
    !hashesDiffer(earlier, later) &&
    parts.every(
      (part) =>
        earlier[part] === undefined ||
        later[part] === undefined ||
        isDeepStrictEqual(earlier[part], later[part]),
    )
  );
}
