// Timers and finished work reach the subject only through this loop, and only at two moments:
// between two ticks, and while one of its calls is waiting. That makes their order repeatable.

import { realTime } from '../plumbing/per-process.js';
import { Agenda, type Timer, type Work } from './agenda.js';

interface LoopHost {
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
const CLOSING_ROUNDS_MAX = 16;
/** A call that has waited this long gets the timers of ended matches. */
const STUCK_MS = 1000;

export class EventLoop {
  /** That of the seat which is being called. */
  agenda = new Agenda();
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
  private tickEndMs = 0;
  private isImporting = false;
  private call = 0;
  private latestEndMs = 0;
  private isServing = false;
  private isBetweenTicks = false;
  private readonly sleepers = new Set<() => void>();
  private readonly parked: Agenda[] = [];

  constructor(readonly host: LoopHost) {}

  changeSeat(from: number, to: number): void {
    this.parked[from] = this.agenda;
    this.agenda = this.parked[to] ?? new Agenda();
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
    this.agenda.addTimer(timer);
    this.notice();
  }

  addWork(plan: Omit<Work, 'startedMs'>): Work {
    const work = { ...plan, startedMs: realTime.nowMs() };
    this.agenda.work.push(work);
    this.notice();
    return work;
  }

  endWork(work: Work, deliver: () => void): void {
    work.deliver = deliver;
    this.latestEndMs = realTime.nowMs();
    this.notice();
  }

  removeWork(work: Work): void {
    this.agenda.removeWork(work);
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
    this.agenda = new Agenda();
    this.isImporting = true;
  }

  startMatch(): void {
    this.agenda.startMatch();
    this.isImporting = this.isCatchingUp = false;
  }

  /** Lets a tick's time pass. If this is true, `runDue` must follow. */
  passTick(tickMs: number): boolean {
    this.tickEndMs = this.agenda.nowMs + tickMs;
    let isDue = (this.needsTurn && !this.isCatchingUp) || this.isTimerDue();
    for (const work of this.agenda.work) {
      if (--work.ticksLeft <= 0) isDue = true;
      else this.onOvertaken();
    }
    if (!isDue) this.agenda.nowMs = this.tickEndMs;
    return isDue;
  }

  runDue(): Promise<void> {
    return this.alone(async () => {
      if (this.needsTurn) await this.turn();
      while (await this.deliverNext(({ ticksLeft }) => ticksLeft <= 0)) await this.turn();
      for (let firings = 0; this.isTimerDue(); firings++) {
        if (firings === FIRINGS_MAX) this.agenda.nowMs = this.tickEndMs;
        await this.fire(this.agenda.timers.shift() as Timer);
      }
      this.agenda.nowMs = this.tickEndMs;
    });
  }

  /** Ends the work of a match, so that none of it lands in the next. */
  finishWork(): Promise<void> {
    return this.alone(async () => {
      if (this.needsTurn) await this.turn();
      for (let round = 0; round < CLOSING_ROUNDS_MAX && this.agenda.work.length > 0; round++) {
        const started = new Set(this.agenda.work);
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
    const { timers } = this.agenda;
    return timers.length > 0 && timers[0].dueMs <= this.tickEndMs + SLACK_MS;
  }

  private mayServe(): boolean {
    const { timers, work, leftovers } = this.agenda;
    const pending = timers.length + work.length + leftovers.length;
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
    const delayMs = Math.max((this.agenda.timers.at(0)?.dueMs ?? Infinity) - this.agenda.nowMs, 0);
    const isTimerFirst = this.waitedMs + delayMs < this.workTakesMs;
    if (!isTimerFirst && (await this.deliverNext(() => true, isWaiting))) return;

    const timer = this.agenda.timers.at(0);
    // A module may wait for a timer that it set in an earlier match, and believes to be pending.
    const isStuck = this.agenda.leftovers.length > 0 && this.waitedMs + delayMs > STUCK_MS;
    const isBusy = this.host.isBusy?.() || this.agenda.work.some(({ isAwaited }) => !isAwaited);
    const pace = this.host.isBusy && !isBusy ? IDLE_PACE : 1;
    const isSkipped = !isBusy && this.waitedMs + delayMs <= SKIPPED_MS_MAX;
    const endMs =
      realTime.nowMs() + (isSkipped ? 0 : pace * (isStuck ? Math.min(delayMs, STUCK_MS) : delayMs));

    const known = this.agenda.work.length;
    const isNext = () =>
      isWaiting() &&
      this.agenda.timers.at(0) === timer &&
      this.agenda.work.length === known &&
      (isTimerFirst || !this.agenda.nextWork(() => true));
    await this.sleepWhile(isNext, () => endMs);
    if (!isNext()) return;
    if (isStuck) {
      for (const old of this.agenda.leftovers.splice(0))
        this.addTimer(Object.assign(old, { dueMs: this.agenda.nowMs }));
    } else if (timer) {
      this.agenda.removeTimer(timer);
      this.waitedMs += delayMs;
      await this.fire(timer);
    }
  }

  private async fire(timer: Timer): Promise<void> {
    const { isImporting } = this;
    if (this.agenda.work.length > 0) this.onOvertaken();
    this.agenda.nowMs = Math.max(this.agenda.nowMs, timer.dueMs);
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

  /** Whether it is worth asking again. */
  private async deliverNext(mayEnd: (work: Work) => boolean, isWanted = () => true) {
    const work = this.agenda.nextWork(mayEnd);
    if (!work) return false;
    const isNext = () => isWanted() && this.agenda.nextWork(mayEnd) === work;
    const giveUpMs = () => Math.max(work.startedMs, this.latestEndMs) + PATIENCE_MS;
    await this.sleepWhile(() => !work.deliver && isNext(), giveUpMs);
    if (!isNext()) return true;
    if (work.deliver) {
      if (this.agenda.overtakes(work)) this.onOvertaken();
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
    while (holds() && realTime.nowMs() < endMs()) {
      await new Promise<void>((resolve) => {
        const wake = () => {
          this.sleepers.delete(wake);
          cancel();
          resolve();
        };
        const cancel = realTime.startTimer(wake, endMs() - realTime.nowMs());
        this.sleepers.add(wake);
      });
    }
  }
}
