// Decides on which ticks a dear state is read. Most differences last, and so are seen at the next
// reading. Those that pass start where a match runs new code, or first calls what machines differ in.
import { scramble } from '../differences/shim.js';
import { branchCounters, siteCounters } from './branches.js';
import { branchWork } from './work.js';

export interface Skim {
  /** Also read around code that this module instance has not run before. */
  seeksNewCode?: boolean;
  /** Also read around this tick, on which a failure was seen. */
  aroundTick?: number;
}

/** A state of this much work, some 5,000 values, is read on every tick. */
export const SMALL_STATE_WORK = 10_000;
/** Readings between the dense ones take this share of the game's own work. */
const READING_SHARE = 0.25;
/** The game's work may be unseen, as in WebAssembly, so no stride is longer than this on average. */
const STRIDE_MAX = 32;
/** A value is often made on one tick and used within the next few. */
const DENSE_TICKS = 4;
/** A site's first call may well be a harmless one, as at the start of a match. */
const FIRST_CALLS = 3;

export class Skimmer {
  private denseUntilTick = 0;
  private readTick = 0;
  private workAtReading = 0;
  private readonly sites = siteCounters().map((counter) => ({ counter, count: 0, ticks: 0 }));

  /** @param taken For each branch, whether the module instance has taken it. */
  constructor(
    private readonly skim: Skim,
    private readonly taken: Uint8Array,
  ) {}

  /** @param readingWork What the last reading cost. */
  isDue(tick: number, readingWork: number): boolean {
    if (readingWork <= SMALL_STATE_WORK) return true;
    if (this.meetsSite() || this.meetsNewCode()) this.denseUntilTick = tick + DENSE_TICKS;
    const work = branchWork();
    const earned =
      READING_SHARE * (work - this.workAtReading) +
      (readingWork * (tick - this.readTick)) / STRIDE_MAX;
    // A fixed stride could fall in step with a rule that runs on every nth tick.
    const price = readingWork * (0.5 + (scramble(this.readTick + work) >>> 0) / 2 ** 32);
    const isNear = Math.abs(tick - (this.skim.aroundTick ?? Infinity)) <= DENSE_TICKS;
    if (earned < price && tick >= this.denseUntilTick && !isNear) return false;
    [this.readTick, this.workAtReading] = [tick, work];
    return true;
  }

  private meetsSite(): boolean {
    const counters = branchCounters();
    let isMet = false;
    for (const site of this.sites) {
      if (counters[site.counter] === site.count) continue;
      site.count = counters[site.counter];
      if (site.ticks++ < FIRST_CALLS) isMet = true;
    }
    return isMet;
  }

  private meetsNewCode(): boolean {
    if (!this.skim.seeksNewCode) return false;
    const [counters, taken] = [branchCounters(), this.taken];
    let isMet = false;
    for (let index = 0; index < taken.length; index++) {
      if (taken[index] === 1 || counters[index] === 0) continue;
      taken[index] = 1;
      isMet = true;
    }
    return isMet;
  }
}
