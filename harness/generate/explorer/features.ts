// What the search can tell moments apart by: the values in the state, and the branches taken.

import type { MatchScript } from '../../contract/scenario.js';
import { branchCounters, siteCounters } from '../../runtime/branches.js';
import type { WrittenCommand } from '../command-writer.js';
import type { Odds } from '../odds.js';

/** A match as the search keeps it. Its commands know which labels they make and name. */
export interface ExploredMatch extends Omit<MatchScript, 'commands'> {
  commands: WrittenCommand[];
  /** How long it and those that go on from it may get. */
  ticksMax: number;
  /** Commands were left out of it, or of one that it went on from, because they seemed refused. */
  hasGaps?: boolean;
  /** Played again, it went another way: a command that seemed refused was not. */
  isMisleading?: boolean;
  /** How its new part was played. */
  odds?: Odds;
}

/** A tick of a match that was played. */
export interface Moment {
  match: ExploredMatch;
  tick: number;
  /** That of the reading before. What is new here came about since. */
  sinceTick: number;
  /** What it takes to get there, in ticks and commands. */
  cost: number;
  /** Of the features that its state had. */
  signature: number;
  /** The match was over, so nothing can follow. */
  isLast: boolean;
}

/** The way to one moment of a match, and how much the search has seen and used it. */
export interface Cell {
  /** Scenarios that came to it. */
  hits: number;
  /** Scenarios that went on from it. */
  picks: number;
  /** The scenario that came to it last. */
  seenIn: number;
  /** The cheapest way there. */
  moment: Moment | undefined;
}

/** One thing that can be true of a moment: a value at a path, or a branch that has been taken. */
export interface Feature extends Cell {
  readonly key: string;
  /** Rises in the order of discovery. */
  readonly id: number;
  /** New code or a new kind of thing, which counts for more than a new amount. */
  readonly isMajor: boolean;
  /** A call of randomness, a clock, inexact maths or a locale. */
  isSite: boolean;
  /** Grows with the number of scenarios that it took to find. */
  depth: number;
  /** The compared scenarios that had it. */
  comparisons: number;
  /** The reading that last found it, and how many times it did. */
  readIn: number;
  times: number;
  multiples: Feature[] | undefined;
  /** What else has been true while this was. */
  pairs: Map<number, Cell> | undefined;
  pairList: Cell[];
}

/** This bounds the memory. */
const FEATURES_MAX = 50_000;

const timesBucket = (times: number) => (times < 4 ? times : times < 8 ? 4 : 5);

/** Every feature so far, and those of the code that the live match has run. */
export class Features {
  readonly all: Feature[] = [];
  /** The branches that were taken between the last two readings. */
  readonly inCode: Feature[] = [];
  /** Every branch that the match has taken. */
  readonly takenSoFar: Feature[] = [];
  /** The depth that a feature gets if it is found now. */
  depth = 0;
  private readonly byKey = new Map<string, Feature>();
  private readonly branches: Feature[][] = [];
  private counted = new Int32Array(0);

  named(key: string, isMajor: boolean): Feature {
    let feature = this.byKey.get(key);
    if (feature === undefined) {
      if (this.all.length >= FEATURES_MAX) return this.all[0];
      feature = {
        hits: 0,
        picks: 0,
        seenIn: -1,
        moment: undefined,
        key,
        id: this.all.length,
        isMajor,
        isSite: false,
        depth: this.depth,
        comparisons: 0,
        readIn: 0,
        times: 0,
        multiples: undefined,
        pairs: undefined,
        pairList: [],
      };
      this.all.push(feature);
      this.byKey.set(key, feature);
    }
    return feature;
  }

  startMatch(): void {
    const counters = branchCounters().fill(0);
    if (this.counted.length === counters.length) this.counted.fill(0);
    else this.counted = new Int32Array(counters.length);
    this.takenSoFar.length = 0;
  }

  readCode(): void {
    const counters = branchCounters();
    this.inCode.length = 0;
    const { counted } = this;
    for (let index = 0; index < counters.length; index++) {
      const times = counters[index];
      if (times === counted[index]) continue;
      const first = this.branch(index, 1);
      if (counted[index] === 0) this.takenSoFar.push(first);
      this.inCode.push(first);
      if (times > 1 && counted[index] < 8) this.inCode.push(this.branch(index, timesBucket(times)));
      counted[index] = times;
    }
  }

  /** A branch's feature, if any match has taken it. */
  taken(index: number): Feature | undefined {
    return this.byKey.get(`branch ${index} ×1`);
  }

  private branch(index: number, bucket: number): Feature {
    while (this.branches.length <= index) this.branches.push([]);
    const known = this.branches[index];
    if (known[bucket] === undefined) {
      known[bucket] = this.named(`branch ${index} ×${bucket}`, bucket === 1);
      known[bucket].isSite = bucket === 1 && siteCounters().includes(index);
    }
    return known[bucket];
  }
}
