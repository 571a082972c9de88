// What one peer has pending, and in which order. event-loop.ts decides when it runs.

export interface Timer {
  dueMs: number;
  fire(): void;
  /** Set at import, or by such a timer, and so no part of any match. */
  outlivesMatches?: boolean;
  /** The length of the chain of timers that ends with this one. */
  nesting?: number;
}

/** Asynchronous work that has started, and of whose end the subject has not heard yet. */
export interface Work {
  /** Lower goes first. */
  rank: number;
  /** Work of one lane keeps its order. */
  lane?: object;
  /** How many more ticks start before it ends, if no call waits for it. */
  ticksLeft: number;
  /** Tells the subject. It is there once the work has really ended. */
  deliver?(): void;
  /** Whether its turn is kept for it until it has really ended. */
  isAwaited: boolean;
  /** It has kept the rest waiting too long. */
  onOverdue(): void;
  /** In real time. */
  startedMs: number;
}

/** So that an endless chain of new work cannot starve the oldest. */
const OVERTAKINGS_MAX = 256;
const LEFTOVERS_MAX = 64;

function remove<Item>(list: Item[], item: Item): void {
  if (list.includes(item)) list.splice(list.indexOf(item), 1);
}

export class Agenda {
  /** The timers' own time, which no rollback turns back. */
  nowMs = 0;
  /** The one that is due first comes first. */
  timers: Timer[] = [];
  /** The timers of ended matches. */
  leftovers: Timer[] = [];
  readonly work: Work[] = [];
  private overtakings = 0;

  addTimer(timer: Timer): void {
    const before = this.timers.findLastIndex(({ dueMs }) => dueMs <= timer.dueMs);
    this.timers.splice(before + 1, 0, timer);
  }

  removeTimer(timer: Timer): void {
    remove(this.timers, timer);
    remove(this.leftovers, timer);
  }

  removeWork(work: Work): void {
    remove(this.work, work);
  }

  startMatch(): void {
    const ended = this.timers.filter(({ outlivesMatches }) => !outlivesMatches);
    this.timers = this.timers.filter(({ outlivesMatches }) => outlivesMatches);
    this.leftovers = [...this.leftovers, ...ended].slice(-LEFTOVERS_MAX);
    for (const timer of this.timers) timer.dueMs -= this.nowMs;
    this.nowMs = this.overtakings = 0;
  }

  nextWork(mayEnd: (work: Work) => boolean): Work | undefined {
    const lanes = new Set<object>();
    let next: Work | undefined;
    for (const work of this.work) {
      if (work.lane && lanes.has(work.lane)) continue;
      if (work.lane) lanes.add(work.lane);
      if (!mayEnd(work) || !(work.deliver || work.isAwaited)) continue;
      if (!next || (work.rank < next.rank && this.overtakings < OVERTAKINGS_MAX)) next = work;
    }
    return next;
  }

  /** Notes that this work ends now, and tells whether it overtakes older work. */
  overtakes(work: Work): boolean {
    this.overtakings = work === this.work[0] ? 0 : this.overtakings + 1;
    return this.overtakings > 0;
  }
}
