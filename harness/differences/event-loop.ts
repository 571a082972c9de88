// Timers and finished work reach the subject only through this loop, and only at two moments:
// between two ticks, and while one of its calls is waiting. That makes their order repeatable.

/** Taken before they are replaced. */
const real = {
  setTimeout: globalThis.setTimeout.bind(globalThis),
  clearTimeout: globalThis.clearTimeout.bind(globalThis),
  nowMs: performance.now.bind(performance),
};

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

interface Agenda {
  nowMs: number;
  timers: Timer[];
  leftovers: Timer[];
  work: Work[];
}

export interface LoopHost {
  /** Resolves after a real turn of the event loop, when all microtasks have run. */
  nextTurn(): Promise<void>;
  /** Whether anything else may end a wait, such as a child process. Not every engine can tell. */
  isBusy?(): boolean;
}

/** Sums of ticks are rounded, and 30 ticks must reach 500 ms. */
const SLACK_MS = 1e-6;
/** In real time. Work can depend on later work, as a pipe's reader does on its writer. */
const PATIENCE_MS = 1500;
/** A longer wait may guard work that the loop cannot see, so it takes some real time. */
const SKIPPED_MS_MAX = 100;
const IDLE_PACE = 0.02;
/** After so many timers between two ticks, the machine falls behind as a real one would. */
const FIRINGS_MAX = 200;
/** So that an endless chain of new work cannot starve the oldest. */
const OVERTAKINGS_MAX = 256;
const CLOSING_ROUNDS_MAX = 16;
/** Timers of ended matches are kept, for a call that has waited this long. */
const STUCK_MS = 1000;
const LEFTOVERS_MAX = 64;

export class EventLoop {
  /** The timers' own time, which no rollback turns back. */
  nowMs = 0;
  /** How long the current call has waited for timers. */
  waitedMs = 0;
  /** That of the timer which fired last in this call. */
  nesting = 0;
  /** In a waiting call, timers that are due this soon fire before any work ends. */
  workTakesMs = 0;
  /** The subject has queued something that the next real turn will run. */
  needsTurn = false;
  /** That turn does not come before the next tick, unless a timer or work is due. */
  isCatchingUp = false;
  /** Told when work is overtaken: by later work, by a timer or by a tick. */
  onOvertaken = () => {};
  /** False while the runtime is at work for itself: between requests, and during a heartbeat. */
  isInSubject = false;
  work: Work[] = [];
  private timers: Timer[] = [];
  private leftovers: Timer[] = [];
  private tickEndMs = 0;
  private isImporting = false;
  private call = 0;
  private latestEndMs = 0;
  private overtakings = 0;
  private isServing = false;
  private isBetweenTicks = false;
  private readonly sleepers = new Set<() => void>();

  /** What the seats that are not being called have pending. */
  private readonly parked: Agenda[] = [];

  constructor(readonly host: LoopHost) {}

  changeSeat(from: number, to: number): void {
    const { nowMs, timers, leftovers, work } = this;
    this.parked[from] = { nowMs, timers, leftovers, work };
    const next = this.parked[to] ?? { nowMs: 0, timers: [], leftovers: [], work: [] };
    ({ nowMs: this.nowMs, timers: this.timers, leftovers: this.leftovers, work: this.work } = next);
  }

  /** Runs what is queued for the next turn, and what that queues in its turn. */
  takeTurns(): Promise<void> {
    return this.alone(async () => {
      let round = 0;
      do await this.turn();
      while (this.needsTurn && ++round < CLOSING_ROUNDS_MAX);
    });
  }

  addTimer(timer: Timer): void {
    timer.outlivesMatches ??= this.isImporting;
    timer.nesting = this.nesting + 1;
    const before = this.timers.findLastIndex(({ dueMs }) => dueMs <= timer.dueMs);
    this.timers.splice(before + 1, 0, timer);
    this.notice();
  }

  removeTimer(timer: Timer): void {
    for (const list of [this.timers, this.leftovers]) {
      if (list.includes(timer)) list.splice(list.indexOf(timer), 1);
    }
  }

  addWork(plan: Omit<Work, 'startedMs'>): Work {
    const work = { ...plan, startedMs: real.nowMs() };
    this.work.push(work);
    this.notice();
    return work;
  }

  endWork(work: Work, deliver: () => void): void {
    work.deliver = deliver;
    this.latestEndMs = real.nowMs();
    this.notice();
  }

  removeWork(work: Work): void {
    if (this.work.includes(work)) this.work.splice(this.work.indexOf(work), 1);
    this.notice();
  }

  /** Has the loop look again at what it is waiting for. */
  notice(): void {
    if (this.sleepers.size > 0) for (const wake of this.sleepers) wake();
    if (!this.isServing && this.mayServe()) void this.serveWaitingCalls();
  }

  startCall(): void {
    this.call++;
    this.waitedMs = this.nesting = 0;
    if (this.sleepers.size > 0) this.notice();
  }

  startImport(): void {
    this.timers = [];
    this.leftovers = [];
    this.work.length = 0;
    this.isImporting = true;
  }

  startMatch(): void {
    const ended = this.timers.filter(({ outlivesMatches }) => !outlivesMatches);
    this.timers = this.timers.filter(({ outlivesMatches }) => outlivesMatches);
    this.leftovers = [...this.leftovers, ...ended].slice(-LEFTOVERS_MAX);
    for (const timer of this.timers) timer.dueMs -= this.nowMs;
    this.nowMs = this.overtakings = 0;
    this.isImporting = this.isCatchingUp = false;
  }

  /** Lets a tick's time pass. If this is true, `runDue` must follow. */
  passTick(tickMs: number): boolean {
    this.tickEndMs = this.nowMs + tickMs;
    let isDue = (this.needsTurn && !this.isCatchingUp) || this.isTimerDue();
    for (const work of this.work) {
      if (--work.ticksLeft <= 0) isDue = true;
      else this.onOvertaken();
    }
    if (!isDue) this.nowMs = this.tickEndMs;
    return isDue;
  }

  runDue(): Promise<void> {
    return this.alone(async () => {
      if (this.needsTurn) await this.turn();
      while (await this.deliverNext(({ ticksLeft }) => ticksLeft <= 0)) await this.turn();
      for (let firings = 0; this.isTimerDue(); firings++) {
        if (firings === FIRINGS_MAX) this.nowMs = this.tickEndMs;
        await this.fire(this.timers.shift() as Timer);
      }
      this.nowMs = this.tickEndMs;
    });
  }

  /** Ends the work of a match, so that none of it lands in the next. */
  finishWork(): Promise<void> {
    return this.alone(async () => {
      if (this.needsTurn) await this.turn();
      for (let round = 0; round < CLOSING_ROUNDS_MAX && this.work.length > 0; round++) {
        const started = new Set(this.work);
        while (await this.deliverNext((work) => started.has(work))) await this.turn();
      }
    });
  }

  /** Runs something that takes real turns, which must not be mistaken for a waiting call. */
  async alone(task: () => Promise<void>): Promise<void> {
    this.isBetweenTicks = true;
    try {
      await task();
    } finally {
      this.isBetweenTicks = false;
      this.notice();
    }
  }

  private turn(): Promise<void> {
    this.needsTurn = false;
    return this.host.nextTurn();
  }

  private isTimerDue(): boolean {
    return this.timers.length > 0 && this.timers[0].dueMs <= this.tickEndMs + SLACK_MS;
  }

  private mayServe(): boolean {
    const pending = this.timers.length + this.work.length + this.leftovers.length;
    return pending > 0 && this.isInSubject && !this.isBetweenTicks;
  }

  /** The runtime goes from call to call in microtasks, so a call that outlasts a turn is waiting. */
  private async serveWaitingCalls(): Promise<void> {
    this.isServing = true;
    try {
      while (this.mayServe()) {
        const { call } = this;
        const isWaiting = () => call === this.call && this.mayServe();
        // The second turn is for a call that only waits for the first.
        await this.host.nextTurn();
        await this.host.nextTurn();
        if (isWaiting()) await this.serve(isWaiting);
      }
    } finally {
      this.isServing = false;
    }
  }

  private async serve(isWaiting: () => boolean): Promise<void> {
    const delayMs = Math.max((this.timers.at(0)?.dueMs ?? Infinity) - this.nowMs, 0);
    const isTimerFirst = this.waitedMs + delayMs < this.workTakesMs;
    if (!isTimerFirst && (await this.deliverNext(() => true, isWaiting))) return;

    const timer = this.timers.at(0);
    // A module may wait for a timer that it set in an earlier match, and believes to be pending.
    const isStuck = this.leftovers.length > 0 && this.waitedMs + delayMs > STUCK_MS;
    const isBusy = this.host.isBusy?.() || this.work.some(({ isAwaited }) => !isAwaited);
    const pace = this.host.isBusy && !isBusy ? IDLE_PACE : 1;
    const isSkipped = !isBusy && this.waitedMs + delayMs <= SKIPPED_MS_MAX;
    const endMs =
      real.nowMs() + (isSkipped ? 0 : pace * (isStuck ? Math.min(delayMs, STUCK_MS) : delayMs));

    const known = this.work.length;
    const isNext = () =>
      isWaiting() &&
      this.timers.at(0) === timer &&
      this.work.length === known &&
      (isTimerFirst || !this.nextWork(() => true));
    await this.sleepWhile(isNext, () => endMs);
    if (!isNext()) return;
    if (isStuck) {
      for (const old of this.leftovers.splice(0))
        this.addTimer(Object.assign(old, { dueMs: this.nowMs }));
    } else if (timer) {
      this.removeTimer(timer);
      this.waitedMs += delayMs;
      await this.fire(timer);
    }
  }

  private async fire(timer: Timer): Promise<void> {
    const { isImporting } = this;
    if (this.work.length > 0) this.onOvertaken();
    this.nowMs = Math.max(this.nowMs, timer.dueMs);
    this.nesting = timer.nesting ?? 0;
    this.isImporting ||= Boolean(timer.outlivesMatches);
    try {
      timer.fire();
      // What the timer resolves is part of it. A waiting call may end, and the next begin, in a turn.
      if (this.isBetweenTicks) await this.turn();
    } finally {
      this.isImporting = isImporting;
    }
  }

  private nextWork(mayEnd: (work: Work) => boolean): Work | undefined {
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

  /** Whether it is worth asking again. */
  private async deliverNext(mayEnd: (work: Work) => boolean, isWanted = () => true) {
    const work = this.nextWork(mayEnd);
    if (!work) return false;
    const isNext = () => isWanted() && this.nextWork(mayEnd) === work;
    const giveUpMs = () => Math.max(work.startedMs, this.latestEndMs) + PATIENCE_MS;
    await this.sleepWhile(() => !work.deliver && isNext(), giveUpMs);
    if (!isNext()) return true;
    if (work.deliver) {
      this.overtakings = work === this.work[0] ? 0 : this.overtakings + 1;
      if (this.overtakings > 0) this.onOvertaken();
      this.removeWork(work);
      work.deliver();
    } else {
      work.isAwaited = false;
      work.onOverdue();
    }
    return true;
  }

  /** In real time. The condition is asked again at every notice. */
  private async sleepWhile(holds: () => boolean, endMs: () => number): Promise<void> {
    while (holds() && real.nowMs() < endMs()) {
      await new Promise<void>((resolve) => {
        const wake = () => {
          this.sleepers.delete(wake);
          real.clearTimeout(alarm);
          resolve();
        };
        const alarm = real.setTimeout(wake, endMs() - real.nowMs());
        this.sleepers.add(wake);
      });
    }
  }
}
