// Keeps the cheapest way to each feature, and picks where to go on from, as Go-Explore does.

import type { Dice } from '../../contract/dice.js';
import type { Cell, Feature, Features, Moment } from './features.js';
import type { StateSampler } from './state-sampler.js';

/** An archive as plain data, which another peer can go on with. */
export type SavedArchive = Pick<
  Feature,
  'key' | 'isMajor' | 'isSite' | 'depth' | 'hits' | 'picks' | 'comparisons' | 'moment'
>[];

/** The counter of each risky call, with those of the branches that lead up to it. */
export type Leads = [site: number, before: number[]][];

/** Scenarios between two updates of the odds. */
const GENERATION = 16;
/** These bound the memory, at some 50 MB. */
const PAIRS_MAX = 400_000;
const PAIRS_PER_FEATURE_MAX = 4000;
/** The rarest of this many pairs is gone on from, which spares keeping them all in order. */
const TOURNAMENT = 12;
/** The ways to pick a moment, as running sums: the nearest to a risky call that has not been
 * reached, a rare feature, a rare pair. Else a new match. */
const WAYS = { lead: 0.08, feature: 0.35, pair: 0.97 };
/** One step is mostly found within this many tries, if it can be. */
const LEAD_TRIES = 20;
/** How much less a feature asks to be compared for each time that it has been, */
const COMPARED_FACTOR = 8;
/** and if it is only a new amount. */
const MINOR_FACTOR = 30;
/** A call that machines differ in gives the same result by chance at times, so it gets more turns. */
const SITE_FACTOR = 1 / 64;

const isUsable = (moment: Moment | undefined): moment is Moment =>
  moment !== undefined && !moment.match.isMisleading;

function deepest(features: Feature[]): Feature | undefined {
  let best: Feature | undefined;
  for (const feature of features) {
    if (feature.isMajor && (!best || feature.id > best.id)) best = feature;
  }
  return best;
}

/** Running sums of the weights, to draw from by bisection. */
class Lottery<Item> {
  private readonly sums: number[] = [];

  constructor(
    private readonly items: Item[],
    weightOf: (item: Item) => number,
  ) {
    let sum = 0;
    for (const item of items) {
      sum += weightOf(item);
      this.sums.push(sum);
    }
  }

  draw(dice: Dice): Item | undefined {
    const { sums } = this;
    const target = dice.fraction() * sums[sums.length - 1];
    let [low, high] = [0, sums.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (sums[middle] > target) high = middle;
      else low = middle + 1;
    }
    return this.items[low];
  }
}

export class Archive {
  /** The scenario that is being played. */
  scenario = 0;
  /** The last one that found a feature or a pair. */
  foundIn = 0;
  /** How many branches and kinds of thing have been found. */
  majors = 0;
  private pairs = 0;
  private readonly anchors: Feature[] = [];
  private featureOdds = new Lottery<Feature>([], () => 0);
  private anchorOdds = this.featureOdds;

  /** @param usualTicks The length of a usual match. */
  constructor(
    private readonly features: Features,
    private readonly usualTicks: number,
    private readonly leads: Leads,
    saved: SavedArchive = [],
  ) {
    for (const feature of saved)
      Object.assign(features.named(feature.key, feature.isMajor), feature);
    this.scenario = this.foundIn = Math.ceil(
      2 ** Math.max(0, ...new Set(saved.map(({ depth }) => depth))) - 1,
    );
  }

  save(): SavedArchive {
    return this.features.all.map(
      ({ key, isMajor, isSite, depth, hits, picks, comparisons, moment }) => ({
        key,
        isMajor,
        isSite,
        depth,
        hits,
        picks,
        comparisons,
        moment,
      }),
    );
  }

  startScenario(): void {
    if (this.scenario++ % GENERATION === 0) {
      const { all } = this.features;
      this.featureOdds = new Lottery(
        all,
        ({ hits, picks, isMajor }) => (isMajor ? 10 : 1) / (1 + hits + picks) ** 2,
      );
      this.anchorOdds = new Lottery(
        this.anchors,
        (anchor) =>
          ((1 + anchor.depth) ** 2 * Math.sqrt(anchor.pairList.length)) / (20 + anchor.picks),
      );
    }
    this.features.depth = Math.log2(this.scenario);
  }

  /** Takes in the last reading. Gives how many cells that touched. */
  add(moment: Moment, { inState, neighbours }: StateSampler): number {
    const { inCode, takenSoFar } = this.features;
    for (const feature of inState) this.visit(feature, moment);
    for (const feature of inCode) this.visit(feature, moment);

    // The last thing achieved makes every place and amount new again: a key, the way back to its door.
    const anchors = [deepest(takenSoFar), deepest(inState)];
    for (const anchor of anchors) {
      if (anchor === undefined) continue;
      for (const { id } of inState) this.visitPair(anchor, id, moment);
      for (const id of neighbours) this.visitPair(anchor, id, moment);
    }
    return inCode.length + 3 * inState.length + 2 * neighbours.length;
  }

  /**
   * Where to go on from, or nothing for a new match.
   *
   * A moment that is dear to get back to is picked less often: new code so that it gets no more than
   * its share of the work, and a new amount still less, since time alone brings those.
   *
   * @param isWhole Whether play will go on for long, which repays any way to new code.
   */
  pick(dice: Dice, isWhole: boolean): Moment | undefined {
    for (;;) {
      const way = dice.fraction();
      let cell: Pick<Cell, 'moment'> | undefined;
      if (way < WAYS.feature)
        cell = (way < WAYS.lead && this.pickLead(dice)) || this.featureOdds.draw(dice);
      else if (way < WAYS.pair) cell = this.pickPair(dice);
      const moment = cell?.moment;
      const dearness = (moment?.tick ?? 0) / this.usualTicks;
      const power = (cell as Feature | undefined)?.isMajor ? (isWhole ? 0 : 1) : 2;
      if (!dice.chance(1 / dearness ** power)) continue;
      if (cell && 'picks' in cell) (cell as Cell).picks++;
      return isUsable(moment) ? moment : undefined;
    }
  }

  /** The feature that is most worth comparing: a call that none has had, or else a rare one. */
  nextToCompare(): Feature | undefined {
    const plenty = ({ hits, comparisons, isMajor, isSite, depth, moment }: Feature) => {
      // The way to the latest call passes the most of the others.
      if (isSite && comparisons === 0) return -(moment as Moment).tick;
      const kind = isSite ? SITE_FACTOR : isMajor ? 1 : MINOR_FACTOR;
      return (Math.sqrt(1 + hits) * COMPARED_FACTOR ** comparisons * kind) / (1 + depth) ** 2;
    };
    let [best, least]: [Feature | undefined, number] = [undefined, Infinity];
    for (const feature of this.features.all) {
      if (this.isWorthComparing(feature) && plenty(feature) < least)
        [best, least] = [feature, plenty(feature)];
    }
    return best;
  }

  /** How many branches no match has taken by this tick, though one has later. */
  branchesFirstAfter(tick: number): number {
    const isLate = ({ key, isMajor, moment }: Feature) =>
      isMajor && key.startsWith('branch ') && moment && !moment.isLast && moment.tick > tick;
    return this.features.all.filter(isLate).length;
  }

  /** How many matches are kept for a feature that no compared scenario has had. */
  uncompared(): number {
    const waiting = this.features.all.filter(
      (feature) => feature.comparisons === 0 && this.isWorthComparing(feature),
    );
    return new Set(waiting.map(({ moment }) => moment?.match)).size;
  }

  /** A long match is compared only for new code or a new kind of thing, and a risky call thrice. */
  private isWorthComparing({ moment, isMajor, isSite, comparisons }: Feature): boolean {
    if (!isUsable(moment)) return false;
    return moment.tick <= 2 * this.usualTicks || (isMajor && comparisons < (isSite ? 3 : 1));
  }

  /** A call may be out of reach for good, so each try makes the next less likely. */
  private pickLead(dice: Dice): Feature | undefined {
    const unreached = this.leads.filter(([site]) => !this.features.taken(site));
    const [, before = []] = dice.pick(unreached) ?? [];
    const [rarest] = before
      .flatMap((index) => this.features.taken(index) ?? [])
      .sort((a, b) => a.hits - b.hits);
    return rarest && dice.chance(LEAD_TRIES / (1 + rarest.picks)) ? rarest : undefined;
  }

  private pickPair(dice: Dice): Cell | undefined {
    const anchor = this.anchorOdds.draw(dice);
    if (anchor === undefined) return undefined;
    anchor.picks++;
    let best = dice.pick(anchor.pairList);
    for (let round = 1; round < TOURNAMENT; round++) {
      const rival = dice.pick(anchor.pairList);
      if (rival.hits + rival.picks < best.hits + best.picks) best = rival;
    }
    return best;
  }

  private visit(cell: Cell, moment: Moment): void {
    if (cell.seenIn === this.scenario) return;
    cell.seenIn = this.scenario;
    if (cell.hits++ === 0) this.foundIn = this.scenario;
    if (cell.hits === 1 && (cell as Feature).isMajor) this.majors++;
    if (!isUsable(cell.moment) || moment.cost < cell.moment.cost) cell.moment = moment;
  }

  private visitPair(anchor: Feature, id: number, moment: Moment): void {
    let cell = anchor.pairs?.get(id);
    if (cell === undefined) {
      if (this.pairs >= PAIRS_MAX || anchor.pairList.length >= PAIRS_PER_FEATURE_MAX) return;
      this.pairs++;
      cell = { hits: 0, picks: 0, seenIn: -1, moment };
      if (anchor.pairList.push(cell) === 1) this.anchors.push(anchor);
      anchor.pairs ??= new Map();
      anchor.pairs.set(id, cell);
    }
    this.visit(cell, moment);
  }
}
