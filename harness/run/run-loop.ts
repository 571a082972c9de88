import { Dice } from '../contract/dice.js';
import type { Trial } from '../contract/scenario.js';
import { withoutCause } from '../diagnose/diagnose.js';
import { Triage } from '../diagnose/triage.js';
import { unlessInterrupted } from '../drivers/interrupt.js';
import type { TrialBuilder } from '../generate/trial-builder.js';
import type { Batch, NumberedScenario, RunLink, TrialSource } from '../generate/trial-source.js';
import { type Played, playedOf } from '../play/effects.js';
import { Executor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import type { Outcome } from '../play/outcome.js';
import { commandEffects } from './command-effects.js';
import type { Findings, Place } from './findings.js';
import { HEAVY_TRIAL_WORK, type Part, type Tally } from './tally.js';
import { type Addend, sumTotals, totalsOf } from './totals.js';

/** What all of a search's batches share. */
export interface Search {
  builder: TrialBuilder;
  findings: Findings;
  tally: Tally;
  /** The other builds of a native program, as sets of differences that can be played at once. */
  builds: readonly string[][];
}

/** Plays one batch's scenarios under every property, in warm peers of its own. */
export class BatchRun implements RunLink {
  firstOutcome: Outcome | undefined;
  private readonly parts: Part[];
  private readonly triage: Triage;
  /** For confirming and diagnosing, which must not add to the warm peers' history. */
  private readonly fresh: Executor;
  private readonly passed: Played[] = [];
  /** What is to be played again in other builds. */
  private readonly checked: [NumberedScenario, Part][] = [];
  private readonly ofSource: Addend[] = [];
  private readonly places = new WeakMap<Trial, Place>();
  private readonly met = new Map<string, number>();
  private done = 0;

  /** @param turn Resolves when the earlier batches are done. */
  constructor(
    private readonly search: Search,
    private readonly batch: Batch,
    readonly executor: Executor,
    private readonly turn: Promise<unknown>,
  ) {
    this.parts = search.tally.partsFor(batch);
    this.fresh = new Executor(executor.loaded, executor.timeoutMs);
    const checksHistory = search.builder.settings.differences.includes('history');
    this.triage = new Triage(executor, this.fresh, checksHistory);
  }

  async play(source: TrialSource): Promise<void> {
    const { batch, parts, search } = this;
    const { cost } = search.tally;
    let sinceMs = performance.now();
    const lap = () => {
      const startMs = sinceMs;
      sinceMs = performance.now();
      return sinceMs - startMs;
    };
    const loop = async () => {
      for await (const numbered of source.scenarios(batch, this)) {
        cost.choosingMs += lap();
        this.firstOutcome = undefined;
        for (const part of parts) await this.check(numbered, part);
        cost.allMs += lap();
        this.done++;
        this.count({});
      }
      for (const turn of search.builds.keys()) await this.repeatInBuild(turn);
    };
    try {
      await unlessInterrupted(loop());
      await this.keepUnrepeated();
      await unlessInterrupted(this.countEffects());
    } finally {
      this.fresh.close();
    }
    cost.allMs += lap();
    search.tally.showProgress(batch, 1);
    // The source worked for whichever property went on longest.
    const lasts = parts.map(({ property }) => search.findings.lastScenario(property));
    parts[lasts.indexOf(Math.max(...lasts))].totals.push(...this.ofSource);
    // A soak must not keep each trial's totals.
    for (const part of parts) part.totals = [sumTotals(part.totals)];
  }

  wants(number: number): Promise<boolean> {
    return this.search.findings.wants(number);
  }

  spent(): number {
    return Math.min(1, this.parts[0].work / this.batch.work);
  }

  timesMet(difference: string): number {
    return this.met.get(difference) ?? 0;
  }

  count(work: Parameters<RunLink['count']>[0]): void {
    const { batch, search } = this;
    if (Object.keys(work).length > 0) this.ofSource.push({ reach: work });
    search.tally.explored += work.explored ?? 0;
    const size = batch.endScenario - batch.firstScenario;
    search.tally.showProgress(batch, Math.max(this.done / size, this.spent()));
  }

  warn(text: string): void {
    this.ofSource.push({ warnings: [text] });
  }

  private async check(numbered: NumberedScenario, part: Part): Promise<void> {
    const { scenario, number, isUrgent, warningIfItPasses } = numbered;
    const { builder, findings, tally, builds } = this.search;
    const place = { property: part.property, scenario: number };
    const isFirst = part === this.parts[0];
    const isAffordable = part.work < this.batch.work || (isUrgent && isFirst);
    if (!isAffordable || !(await this.wants(number)) || !findings.isOpen(place)) return;

    const trial = builder.trialOf(scenario, part.property, number);
    const played = await this.triage.play(trial, scenario);
    tally.charge(part, played);
    if (isFirst) this.firstOutcome = played;
    if (builds.length > 0) this.checked.push([numbered, part]);
    if (isFirst) for (const one of played.effects) this.met.set(one, this.timesMet(one) + 1);
    const workBefore = this.fresh.work;
    const { failure, isPast } = await findings.known.subtract(this.fresh, played.failure);
    part.work += this.fresh.work - workBefore;
    const isKnown = played.failure !== undefined && failure === undefined;
    const known = { knownFailures: +isKnown, endedAtKnownBugs: +(isKnown && !isPast) };
    part.add(trial.scenario, isPast ? this.fresh.latest : played, known);
    if (warningIfItPasses && !played.failure) this.warn(warningIfItPasses);
    if (isFirst && !failure) this.passed.push(playedOf(trial, played.logs, isKnown));
    if (failure) await findings.inTurn(this.turn, place, () => this.rule(failure, place));
  }

  /**
   * The first property plays every scenario in every build, and the others take turns. Builds come
   * last, so that a bug that needs none is reported before any is compiled.
   */
  private async repeatInBuild(turn: number): Promise<void> {
    const { builder, findings, builds } = this.search;
    const last = this.batch.endScenario - 1;
    for (const [{ scenario: usual, number }, part] of this.checked) {
      const { property } = part;
      if (part !== this.parts[0] && number % builds.length !== turn) continue;
      if (!(await this.wants(last)) || !findings.isOpen({ property, scenario: last })) continue;
      const scenario = { ...usual, differences: [...usual.differences, ...builds[turn]] };
      const played = await this.triage.play(builder.trialOf(scenario, property, number), scenario);
      // It is no further run.
      const { differences, warnings, unplayed } = totalsOf(scenario, played);
      part.totals.push({ differences, warnings, unplayed });
      const { failure } = await findings.known.subtract(this.fresh, played.failure);
      const place = { property, scenario: number };
      if (failure) await findings.inTurn(this.turn, place, () => this.rule(failure, place));
      if (builds[turn].every((build) => played.unreached.has(build))) return;
    }
  }

  private async rule(seen: Failure, place: Place): Promise<void> {
    this.places.set(seen.trial, place);
    // A difference that the peers showed is kept even if there is no time left to confirm it.
    const unconfirmed = { failure: seen.kind === 'hang' ? undefined : seen, warning: undefined };
    const { failure, warning } = (await unlessInterrupted(this.triage.rule(seen))) ?? unconfirmed;
    if (warning) this.warn(`Scenario ${place.scenario} of ${place.property}: ${warning}`);
    if (failure)
      await this.search.findings.keep(this.fresh, failure, this.places.get(failure.trial) ?? place);
  }

  private async keepUnrepeated(): Promise<void> {
    const { findings } = this.search;
    const { unrepeated } = this.triage;
    const place = unrepeated && this.places.get(unrepeated.trial);
    if (!place) return;
    await findings.inTurn(this.turn, place, async () => {
      const counted = await unlessInterrupted(withoutCause(this.fresh, unrepeated));
      await findings.keep(this.fresh, counted ?? unrepeated, place);
    });
  }

  private async countEffects(): Promise<void> {
    const { batch, parts } = this;
    const { builder, findings } = this.search;
    if (batch.endScenario > findings.lastScenario(parts[0].property)) return;
    const isHeavy = parts[0].work > HEAVY_TRIAL_WORK * this.passed.length;
    const dice = new Dice(`${builder.settings.seed}/effects ${batch.number}`);
    const commands = await commandEffects(this.executor, this.passed, dice, isHeavy);
    parts[0].totals.push({ reach: { commands } });
  }
}
