import type { MatchScript } from '../contract/scenario.js';
import { BlindSource } from './blind.js';
import type { SavedArchive } from './explorer/archive.js';
import type { Find } from './explorer/workshop.js';
import { ExplorerLost, ExplorerPeer } from './explorer-peer.js';
import type { TrialBuilder } from './trial-builder.js';
import type { Batch, NumberedScenario, RunLink, TrialSource } from './trial-source.js';

/** How much one batch may explore. It stops at whichever limit comes first. */
export interface ExploreBudget {
  scenarios: number;
  /** Infinite where the user has asked for the scenarios. */
  work: number;
}

/** Comparing starts before all exploring is done, so that a failure is not kept waiting. */
const ROUND_SHARES = [0.04, 0.1, 0.2, 0.4, 0.7, 1];
/**
 * Comparing plays a find some seven times, and a game's finds are its heaviest matches. So they get
 * this share of the work of exploring, or of the batch's scenarios if that gives more.
 */
const COMPARED_SHARE = { work: 0.08, scenarios: 0.15 };
/** The run hears of progress, and can be stopped, between calls. */
const PER_CALL = { scenarios: 500, work: 3e7 };
/** A heavy game gets up to this many times the work, so that it can still play this many of its longest matches. */
const HEAVY = { factor: 5, matches: 20 };
/** No one match gets more of that, since it must be compared too. */
const MATCH_SHARE = 1 / 8;
/** A search that has found nothing in this many scenarios, and in half of all, has seen the game. */
const IDLE_SCENARIOS_MIN = 500;
/** So has one that has found no new code or kind of thing in this many times its usual budget. */
const IDLE_WORK = { usual: 2, withNoCodeLeft: 0.1 };

/** A heavy game has had its blind play, so this fills up only a batch that has cost little. */
const BLIND_REST_SHARE = 0.2;

/** One batch's exploring, as far as its budget goes. */
class Exploration {
  readonly spent = { scenarios: 0, work: 0 };
  private hasSeenAll = false;
  private longestWork = 0;

  constructor(
    private readonly explorer: ExplorerPeer,
    private readonly budget: ExploreBudget,
  ) {}

  get workMax(): number {
    const { work } = this.budget;
    return Math.min(Math.max(work, HEAVY.matches * this.longestWork), HEAVY.factor * work);
  }

  /** Explores a little further. Undefined once this share of the budget is used up. */
  async goOn(share: number) {
    const { spent, budget } = this;
    const left = Math.ceil(share * budget.scenarios) - spent.scenarios;
    const scenarios = Math.min(PER_CALL.scenarios, left);
    const work = Math.min(PER_CALL.work, share * this.workMax - spent.work);
    if (this.hasSeenAll || scenarios <= 0 || work <= 0) return undefined;
    const matchWork = MATCH_SHARE * HEAVY.factor * Math.min(budget.work, 10 * PER_CALL.work);
    const result = await this.explorer.call('explore', { scenarios, work, matchWork });
    spent.scenarios += result.scenarios;
    spent.work += result.work;
    this.longestWork = result.longestWork;
    const idleShare = IDLE_WORK[result.hasRunAll ? 'withNoCodeLeft' : 'usual'];
    this.hasSeenAll =
      budget.work < Infinity &&
      (result.idleScenarios >= Math.max(IDLE_SCENARIOS_MIN, spent.scenarios / 2) ||
        result.idleWork >= Math.max(idleShare * budget.work, spent.work / 2));
    return result;
  }
}

/**
 * Explores on one peer, and gives the scenarios that reached something new. One of these is an island:
 * its batches go on from each other's archive, and from no other island's.
 */
export class GuidedSource implements TrialSource {
  private archive: SavedArchive | undefined;
  private previousBatch: Promise<void> = Promise.resolve();

  constructor(
    private readonly builder: TrialBuilder,
    private readonly budgetOf: (batch: Batch) => ExploreBudget,
    private readonly recordings: readonly MatchScript[],
  ) {}

  async *scenarios(batch: Batch, run: RunLink): AsyncIterable<NumberedScenario> {
    const { builder } = this;
    const { loaded, settings } = builder;
    const previous = this.previousBatch;
    let finish = () => {};
    this.previousBatch = new Promise((resolve) => {
      finish = resolve;
    });
    await previous;
    const key = `${settings.seed}/explore ${batch.number}`;
    const options = { key, defect: settings.defect, archive: this.archive };
    const explorer = new ExplorerPeer(loaded, options, settings.timeoutMs);
    const earlier: MatchScript[] = [];
    let number = batch.firstScenario;
    try {
      for await (const find of this.finds(batch, explorer, run, () => number)) {
        const { match, notableTicks, trouble, isQuiet, isUrgent = trouble !== undefined } = find;
        if (!isQuiet || earlier.length === 0) earlier.push(match);
        let scenario = builder.scenarioAt(batch, run, number, { match, notableTicks, earlier });
        // A match that was cut off may end in a choice that was never ruled on.
        if (trouble !== undefined) scenario = await builder.playOut(scenario, run);
        const warningIfItPasses =
          trouble &&
          `A crash was seen while exploring, and did not repeat in new peers. ${trouble}`;
        yield { scenario, number: number++, isUrgent, warningIfItPasses };
      }
    } finally {
      explorer.close();
      finish();
    }
    // What the search has no use for goes to short matches of blind play.
    const rest = { ...batch, firstScenario: number, isShort: true };
    yield* new BlindSource(builder).scenarios(rest, run, BLIND_REST_SHARE);
  }

  private async *finds(
    batch: Batch,
    explorer: ExplorerPeer,
    run: RunLink,
    next: () => number,
  ): AsyncIterable<Find> {
    const { firstScenario, endScenario } = batch;
    const budget = this.budgetOf(batch);
    const exploration = new Exploration(explorer, budget);
    const goesOn = async () => next() < endScenario && run.wants(next());
    let onFinds = 0;
    try {
      if (!(await goesOn())) return;
      for (const recording of this.archive ? [] : this.recordings)
        await explorer.call('learn', recording);
      for (const [round, share] of ROUND_SHARES.entries()) {
        while (await goesOn()) {
          const result = await exploration.goOn(share);
          if (result === undefined) break;
          run.count({ explored: result.scenarios });
          for (const crash of result.crashes) if (await goesOn()) yield crash;
        }
        const part = (round + 1) / ROUND_SHARES.length;
        const slots = Math.floor((endScenario - firstScenario) * part);
        while (await goesOn()) {
          const done = next() - firstScenario;
          const isWorthIt =
            onFinds < COMPARED_SHARE.work * exploration.workMax * part ||
            done < COMPARED_SHARE.scenarios * slots;
          const isAny = done < slots && isWorthIt && run.spent() < share;
          const chosen = await explorer.call('choose', isAny ? 'any' : 'urgent');
          if (chosen === undefined) break;
          onFinds += chosen.work;
          yield chosen;
        }
        const quiet = round === 0 && !this.builder.hasRoles && (await goesOn());
        yield* quiet ? await explorer.call('playQuietly', budget.work) : [];
      }
      if (batch.isLastOfSource) run.count(await explorer.call('leftOver'));
      else this.archive = await explorer.call('save');
    } catch (error) {
      if (!(error instanceof ExplorerLost)) throw error;
      run.warn(`Exploring ended early. ${error.message}`);
      const lost: Find | undefined = error.match && {
        match: error.match,
        notableTicks: [],
        trouble: '',
      };
      if (lost && (await goesOn())) yield lost;
    }
  }
}
