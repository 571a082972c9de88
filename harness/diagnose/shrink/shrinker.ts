import { createHash } from 'node:crypto';
import type { Scenario, Trial } from '../../contract/scenario.js';
import { toTagged } from '../../contract/tagged-json.js';
import type { Isolation } from '../../drivers/peer-pool.js';
import type { Executor, PlayOptions } from '../../play/executor.js';
import { type Failure, isInCall, looksLike } from '../../play/failure.js';
import type { Outcome } from '../../play/outcome.js';
import { withLegalMoves } from '../../play/referee.js';
import { focusOn, locate } from '../explain.js';
import { isLarger, ticksIn, tidy } from './trials.js';

/**
 * Shrinking is bounded by counts that are the same on every machine: of trials, of their ticks, and
 * for a heavy game of their work, which is a few minutes'.
 */
const BUDGET = { attempts: 8000, ticks: 3_000_000, work: 2.4e10 };
/** The passes that search for more stop at this share, and leave the rest for tidying up. */
const SEARCH_SHARE = 0.75;
/** While a hang is shrunk, a call counts as hung after this many times the slowest healthy one, */
const HANG_FACTOR = 10;
/** but not so soon that a pause for garbage collection would count. */
const HANG_LIMIT_MS_MIN = 250;
/** Other workers must start their peers, which a short shrinking would not repay. */
const ALONE_MS = 1500;

export interface ShrinkOptions {
  isolation: Isolation;
  /** How many candidates may be played at once. It changes no result. */
  workers?: number;
  /** Keeps a new bug from shrinking into a known one on the same field. */
  isKnown?: (executor: Executor, failure: Failure) => Promise<boolean>;
  /** Called with each simpler form of the failure. */
  onProgress?: (failure: Failure) => void;
}

/** Mends a candidate by playing it. Undefined if it is not worth judging. */
export type Mend = (executor: Executor, trial: Trial) => Promise<Trial | undefined>;

/** What a cut has made illegal goes too. */
const legally: Mend = async (executor, trial) => (await withLegalMoves(executor, trial)).trial;

export type Pass = (shrinker: Shrinker) => Promise<unknown>;

interface Showing {
  failure: Failure;
  outcome: Outcome;
}

/** Holds the simplest trial so far, and takes another only if it is no larger and fails alike. */
export class Shrinker {
  /** How the best trial fails. */
  failure: Failure;
  /** What happened in its play. */
  outcome: Outcome | undefined;
  /** A detour shares this with the shrinker that it left. */
  private used = { attempts: 0, ticks: 0, workPerTick: 0, startMs: performance.now() };
  /** Some pass has had to stop for want of budget. */
  isUnfinished = false;
  private workLimit = Infinity;
  private isDetour = false;
  private readonly tried = new Set<string>();

  /** @param target The failure to keep: its kind, and its field or throw. */
  constructor(
    readonly executor: Executor,
    private readonly target: Failure,
    private readonly options: ShrinkOptions,
  ) {
    this.failure = target;
  }

  get best(): Trial {
    return this.failure.trial;
  }

  get scenario(): Scenario {
    return this.best.scenario;
  }

  get attempts(): number {
    return this.used.attempts;
  }

  /** What one play of the best trial costs. */
  get playWork(): number {
    return this.used.workPerTick * ticksIn(this.scenario);
  }

  /** The share of the budget that is used up. */
  private get spent(): number {
    const { attempts, ticks } = this.used;
    return Math.max(attempts / BUDGET.attempts, ticks / BUDGET.ticks, this.work / BUDGET.work);
  }

  get maySearch(): boolean {
    return this.spent < SEARCH_SHARE && this.work < this.workLimit;
  }

  /** Runs the passes in turn, until each has run on the trial as it now is. */
  async runToFixedPoint(passes: readonly Pass[]): Promise<void> {
    for (let at = 0, settled = 0; settled < passes.length; at++) {
      const before = this.best;
      await passes[at % passes.length](this);
      settled = this.best === before ? settled + 1 : 1;
    }
  }

  /** Gives a pass no more than this much work, and tells how much it took. */
  async within(work: number, pass: Pass): Promise<number> {
    const before = this.work;
    this.workLimit = before + work;
    await pass(this);
    this.workLimit = Infinity;
    return this.work - before;
  }

  /** Lets a pass go through trials that are no smaller, and keeps where it ends if that is. */
  async detour(pass: Pass): Promise<boolean> {
    const walker = new Shrinker(this.executor, this.target, { ...this.options, onProgress() {} });
    const { failure, used, workLimit } = this;
    Object.assign(walker, { failure, used, workLimit, isDetour: true });
    await pass(walker);
    if (!isLarger(this.best, walker.best, 'in its parts')) return false;
    this.adopt(walker as Showing);
    return true;
  }

  attemptScenario(change: Partial<Scenario>): Promise<boolean> {
    return this.attempt({ scenario: { ...this.scenario, ...change } });
  }

  /** Keeps the change if the failure stays. */
  async attempt(change: Partial<Trial>): Promise<boolean> {
    return (await this.firstOf([change])) >= 0;
  }

  /** Keeps the first of these changes under which the failure stays, and gives its place or −1. */
  async firstOf(changes: Iterable<Partial<Trial>>, mend = legally): Promise<number> {
    const candidates = this.candidatesOf(changes);
    for (;;) {
      const isShared = performance.now() - this.used.startMs > ALONE_MS;
      const lanes = Array.from({ length: isShared ? (this.options.workers ?? 1) : 1 }, (_, lane) =>
        lane === 0 ? this.executor : this.executor.assistant(`lane ${lane}`),
      );
      const group = lanes.flatMap(() => candidates.next().value ?? []);
      if (group.length === 0) return -1;
      const showings = group.map(({ trial }, lane) => this.judge(lanes[lane], trial, mend));
      await Promise.allSettled(showings);
      // In order, and as if those after a success had not been played, so the workers cannot show.
      for (const [lane, { place, trial, key, isBlame }] of group.entries()) {
        if (this.mustStop(isBlame)) return -1;
        if (this.tried.has(key)) continue;
        this.tried.add(key);
        this.used.attempts++;
        if (!isBlame) this.used.ticks += ticksIn(trial.scenario);
        const showing = await showings[lane];
        if (!showing || (!this.isDetour && isLarger(showing.failure.trial, this.best))) continue;
        this.adopt(showing);
        return place;
      }
    }
  }

  /** Whether a trial shows the failure in each of several plays, or hides it in each. */
  async always(wanted: 'shows' | 'hides', trial: Trial, plays: number): Promise<boolean> {
    const candidate = tidy(trial, this.executor.loaded, this.target.trial);
    for (let play = 0; play < plays; play++) {
      const showing = await this.judge(this.executor, candidate);
      if ((showing !== undefined) !== (wanted === 'shows')) return false;
      if (!showing || this.outcome) continue;
      ({ failure: this.failure, outcome: this.outcome } = showing);
      const ticks = Math.min(candidate.scenario.ticks, showing.outcome.logs[0].length);
      const played = ticksIn({ ...candidate.scenario, ticks });
      this.used.workPerTick = showing.outcome.cost.work / Math.max(1, played);
    }
    return true;
  }

  private *candidatesOf(changes: Iterable<Partial<Trial>>) {
    let place = -1;
    for (const change of changes) {
      place++;
      const { differences } = change.scenario ?? this.scenario;
      const isBlame = 'engine' in change || differences !== this.scenario.differences;
      if (this.mustStop(isBlame)) return;
      const trial = tidy({ ...this.best, ...change }, this.executor.loaded, this.target.trial);
      const key = keyOf(trial);
      if (this.tried.has(key) || key === keyOf(this.best)) continue;
      if (this.isDetour || !isLarger(trial, this.best)) yield { place, trial, key, isBlame };
    }
  }

  private get work(): number {
    return this.used.ticks * this.used.workPerTick;
  }

  /** Blame rests on the differences that are left, so those are tried outside the budget. */
  private mustStop(isBlame: boolean): boolean {
    const isSpent = !isBlame && (this.spent >= 1 || this.work >= this.workLimit);
    this.isUnfinished ||= isSpent;
    return isSpent;
  }

  private adopt({ failure, outcome }: Showing): void {
    [this.failure, this.outcome] = [failure, outcome];
    this.options.onProgress?.(failure);
  }

  private async judge(executor: Executor, given: Trial, mend?: Mend) {
    const { target } = this;
    const trial = mend ? await mend(executor, given) : given;
    if (!trial || (trial !== given && keyOf(trial) === keyOf(this.best))) return undefined;
    const options = this.playOptions();
    // A candidate often fails where the best trial does, which saves a second play.
    const focus = focusOn(this.failure.between);
    const outcome = await executor.play(trial, {
      ...options,
      focus,
      sharesTraces: mend !== undefined,
    });
    if (!outcome.failure || isInCall(outcome.failure) !== isInCall(target)) return undefined;
    const failure = await locate(executor, outcome.failure, options);
    if (!failure || !looksLike(failure, target)) return undefined;
    return (await this.options.isKnown?.(executor, failure)) ? undefined : { failure, outcome };
  }

  private playOptions(): PlayOptions {
    const { executor, target } = this;
    const scaledMs = Math.max(HANG_LIMIT_MS_MIN, HANG_FACTOR * executor.slowestCallMs);
    const hangsIn = { system: target.system, timeoutMs: Math.min(scaledMs, executor.timeoutMs) };
    return {
      isolation: this.options.isolation,
      skim: { aroundTick: this.failure.tick },
      // A throw says where it came from. A peer that hangs or dies must have said so beforehand.
      announce: isInCall(target) && target.peerError?.trace === undefined,
      hangsIn: target.kind === 'hang' ? hangsIn : undefined,
    };
  }
}

const keys = new WeakMap<Trial, string>();

function keyOf(trial: Trial): string {
  const key =
    keys.get(trial) ??
    createHash('sha1')
      .update(JSON.stringify(toTagged(trial)))
      .digest('base64');
  keys.set(trial, key);
  return key;
}
