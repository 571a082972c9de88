import { LineError } from '../plumbing/json-lines/line-error.js';
import type { TraceEntry } from './trace-entry.js';

/** Rollback libraries predict up to eight ticks, so they may return that far to a match's start. */
const FIRST_ROLLBACK_TICKS_MAX = 8;

/** All that a trace says of one tick. */
export interface Tick {
  tick: number;
  entries: TraceEntry[];
  isFirst?: boolean;
  isLast?: boolean;
}

/** How far back a rollback is followed: this many ticks, or this much text if that is more. */
export interface Held {
  ticks: number;
  characters: number;
  /** The user has said that the trace rolls back. */
  isAsked: boolean;
}

/** A trace went back to a tick that has been compared already. */
export class TooFarBack extends LineError {
  constructor(readonly ticks: number) {
    super(
      `goes back over ${ticks} ticks. If that is a rollback, add --rollback ${ticks}. ` +
        'If another match starts here, give each match a file of its own',
    );
  }
}

/**
 * Holds a trace's latest ticks back, in order, since a later line may add to one or replace it.
 * The last that is written for a tick counts.
 */
export class RecentTicks {
  rewrittenTicks = 0;
  /** The most ticks that one rollback wrote again. */
  rollbackTicksMax = 0;
  private readonly held: Tick[] = [];
  private characters = 0;
  private releasedTick = -Infinity;
  /** The entries in a row that belong to one tick. */
  private open: TraceEntry[] = [];
  /** The tick last written, during a rollback that has not caught up yet. */
  private rollbackTick: number | undefined;

  /** @param startsAgain Whether an entry that has the mark of its tick's first replaces the tick. */
  constructor(
    private readonly limit: Held,
    private readonly startsAgain: (first: TraceEntry, entry: TraceEntry) => boolean,
  ) {}

  add(entry: TraceEntry): void {
    const tick = this.open.at(-1)?.tick;
    const first = entry.mark && this.open.find(({ mark }) => mark);
    const isAgain = first && first.mark === entry.mark && this.startsAgain(first, entry);
    if (tick !== undefined && (entry.tick !== tick || isAgain)) {
      this.close();
      const ticksBack = this.held[this.held.length - 1].tick - Number(entry.tick) + 1;
      const isAtStart = this.releasedTick === -Infinity && this.held[0].tick === entry.tick;
      const isFar = this.held.length > FIRST_ROLLBACK_TICKS_MAX + 1 && !this.limit.isAsked;
      const mayBeNewMatch = isAtStart && isFar && overlap(this.held[0].entries, [entry]);
      if (mayBeNewMatch || Number(entry.tick) <= this.releasedTick) throw new TooFarBack(ticksBack);
    }
    this.open.push(entry);
    this.characters += entry.text.length + 1;
  }

  /** Gives up the ticks that are too old to be written again. */
  release(): Tick[] {
    const { held, limit } = this;
    const oldest = Math.min(
      (held.at(-1)?.tick ?? 0) - limit.ticks,
      this.open.at(-1)?.tick ?? Infinity,
    );
    let count = 0;
    while (this.characters > limit.characters && held[count]?.tick < oldest) {
      this.forget(held[count]);
      this.releasedTick = held[count++].tick;
    }
    return held.splice(0, count);
  }

  /** Gives up all ticks, but for predictions that an unfinished rollback was about to replace. */
  end(): Tick[] {
    if (this.open.length > 0) this.close().isLast = true;
    return this.held.splice(0).filter(({ tick }) => tick <= (this.rollbackTick ?? tick));
  }

  private forget({ entries }: Tick): void {
    for (const { text } of entries) this.characters -= text.length + 1;
  }

  private close(): Tick {
    const { open: entries, held } = this;
    const tick = entries.at(-1)?.tick ?? held.at(-1)?.tick ?? 0;
    this.open = [];
    const at = held.findLastIndex((one) => one.tick < tick) + 1;
    const earlier = held[at];
    if (this.rollbackTick !== undefined) this.rollbackTick = earlier && tick;
    if (earlier?.tick !== tick) held.splice(at, 0, { tick, entries });
    else if (!overlap(earlier.entries, entries)) earlier.entries = earlier.entries.concat(entries);
    else {
      this.rewrittenTicks++;
      this.forget(earlier);
      if (
        (entries[0].hash ?? entries[0].text) !==
        (earlier.entries[0].hash ?? earlier.entries[0].text)
      ) {
        this.rollbackTicksMax = Math.max(this.rollbackTicksMax, held.length - at);
        this.rollbackTick = tick;
      }
      earlier.entries = entries;
    }
    return held[at];
  }
}

/** Whether the later entries are the tick once more, and not more of the tick. */
const overlap = (earlier: TraceEntry[], later: TraceEntry[]) =>
  later.some(({ mark }) => mark && earlier.some((one) => one.mark === mark));
