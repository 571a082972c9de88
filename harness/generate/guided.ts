import type { MatchScript } from '../contract/scenario.js';
import { BlindSource } from './blind.js';
import type { SavedArchive } from './explorer/archive.js';
import type { Find } from './explorer/explorer.js';
import { ExplorerLost, ExplorerPeer } from './explorer-peer.js';
import type { TrialBuilder } from './trial-builder.js';
import type { Batch, NumberedTrial, RunLink, TrialSource } from './trial-source.js';
/** How much one batch may explore. It stops at whichever limit comes first. */
export interface ExploreBudget {
  scenarios: number;
  /** Infinite where the user has asked for the scenarios. */
  work: number;
}

/** Comparing starts before all exploring is done, so that a failure is not kept waiting. */
const ROUND_SHARES = [0.04, 0.1, 0.2, 0.4, 0.7, 1];
/**
 * Comparing plays a find some ten times, and a heavy game's finds are its heaviest matches. So they
 * get this share of the work of exploring, or of the batch's scenarios if that gives more.
 */
const COMPARED_SHARE = { work: 0.08, scenarios: 0.15 };
const SCENARIOS_PER_CALL = 500;
const WORK_PER_CALL = 3e7;
/** By default, a search that has found nothing in this many scenarios, and in most of all, has seen the game. */
const IDLE_SCENARIOS_MIN = 500;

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

  async *trials(batch: Batch, run: RunLink): AsyncIterable<NumberedTrial> {
    const { builder } = this;
    const { loaded, settings } = builder;
    const previous = this.previousBatch;
    let finish = () => {};
    this.previousBatch = new Promise((resolve) => {
      finish = resolve;
    });
    await previous;
    const key = `${settings.seed}/explore ${batch.number}`;
    const explorer = new ExplorerPeer(
      loaded,
      { key, defect: settings.defect, archive: this.archive },
      settings.timeoutMs,
    );
    const earlier: MatchScript[] = [];
    let scenario = batch.firstScenario;
    try {
      for await (const { trouble, ...find } of this.finds(batch, explorer, run, () => scenario)) {
        earlier.push(find.match);
        for (const property of settings.properties) {
          if (!(await run.wants(property, scenario))) continue;
          const trial = builder.trialAround(batch, property, scenario, { ...find, earlier });
          const warningIfItPasses =
            trouble &&
            `A crash was seen while exploring, and did not repeat in new peers. ${trouble}`;
          yield { trial, scenario, warningIfItPasses };
        }
        scenario++;
      }
    } finally {
      explorer.close();
      finish();
    }
    // What the search has no use for goes to short matches of blind play.
    yield* new BlindSource(builder).trials(
      { ...batch, firstScenario: scenario, isShort: true },
      run,
    );
  }

  private async *finds(
    batch: Batch,
    explorer: ExplorerPeer,
    run: RunLink,
    next: () => number,
  ): AsyncIterable<Find> {
    const { firstScenario, endScenario } = batch;
    const budget = this.budgetOf(batch);
    const spent = { scenarios: 0, work: 0, onFinds: 0 };
    let hasSeenAll = false;
    const goesOn = async () => {
      for (const property of this.builder.settings.properties) {
        if (next() < endScenario && (await run.wants(property, next()))) return true;
      }
      return false;
    };
    try {
      if (!(await goesOn())) return;
      if (!this.archive)
        for (const recording of this.recordings) await explorer.call('learn', recording);
      for (const [round, share] of ROUND_SHARES.entries()) {
        while (!hasSeenAll && (await goesOn())) {
          const scenarios = Math.min(
            SCENARIOS_PER_CALL,
            Math.ceil(share * budget.scenarios) - spent.scenarios,
          );
          const work = Math.min(WORK_PER_CALL, share * budget.work - spent.work);
          if (scenarios <= 0 || work <= 0) break;
          const result = await explorer.call('explore', { scenarios, work });
          spent.scenarios += result.scenarios;
          spent.work += result.work;
          run.count({ explored: result.scenarios });
          hasSeenAll =
            budget.work < Infinity &&
            result.idle >= Math.max(IDLE_SCENARIOS_MIN, spent.scenarios / 2);
          for (const crash of result.crashes) if (await goesOn()) yield crash;
        }
        const slots = Math.floor(
          ((endScenario - firstScenario) * (round + 1)) / ROUND_SHARES.length,
        );
        const canAfford = () =>
          spent.onFinds < (COMPARED_SHARE.work * budget.work * (round + 1)) / ROUND_SHARES.length ||
          next() < firstScenario + COMPARED_SHARE.scenarios * slots;
        while (next() < firstScenario + slots && canAfford() && (await goesOn())) {
          const chosen = await explorer.call('choose');
          if (chosen === undefined) break;
          const { work, ...find } = chosen;
          spent.onFinds += work;
          yield find;
        }
      }
      if (batch.isLastOfSource) run.count({ uncompared: await explorer.call('uncompared') });
      else this.archive = await explorer.call('save');
    } catch (error) {
      if (!(error instanceof ExplorerLost)) throw error;
      run.warn(`Exploring ended early. ${error.message}`);
      if (error.match && (await goesOn())) yield { match: error.match, notableTicks: [] };
    }
  }
}
