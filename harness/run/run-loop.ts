import { Dice } from '../contract/dice.js';
import { PLAIN_PROPERTY } from '../contract/property.js';
import type { Trial } from '../contract/scenario.js';
import { asFlaky } from '../diagnose/diagnose.js';
import type { KnownBugs } from '../diagnose/known-bugs.js';
import { Triage } from '../diagnose/triage.js';
import type { Batch, RunLink, TrialSource } from '../generate/trial-source.js';
import type { Executor, PlayableSubject } from '../play/executor.js';
import { inWorkers, withExecutor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import type { Played } from './command-effects.js';
import { commandEffects, playedOf } from './command-effects.js';
import { keepFailure } from './keep-failure.js';
import type { ReportedFailure, Totals } from './report-schema.js';
import type { RunSettings } from './settings.js';
import { reachTotals, sumTotals, totalsOf } from './totals.js';
/** A batch, with where its trials come from. */
export interface Job {
  batch: Batch;
  source: TrialSource;
}

/** Where in a search a failure was met. */
interface Place {
  property: string;
  scenario: number;
}

/** What one property's trials in one batch came to. */
interface Part {
  batch: Batch;
  property: string;
  totals: Totals[];
  /** The branches of the subject's own files that they took. */
  branches: Set<number>;
}

/** Plays trials until each property has failed or spent its budget. */
export class RunLoop {
  readonly failures: ReportedFailure[] = [];
  /** Property → the scenario at which its search ended. A soak goes on, and has none. */
  readonly stops = new Map<string, number>();
  private readonly parts: Part[] = [];
  /** Every part of a soak counts, so all share one set, and memory stays level. */
  private readonly soakBranches: Set<number> | undefined;
  private readonly deadline: number;
  private readonly unfinished = new Set<Promise<unknown>>();
  /** One failure is dealt with at a time, and play waits: it would nearly always be in vain. */
  private diagnosis: Promise<void> | undefined;
  private scenarios = 0;
  private explored = 0;

  constructor(
    private readonly loaded: PlayableSubject,
    private readonly settings: RunSettings,
    private readonly known: KnownBugs,
  ) {
    this.deadline = performance.now() + (settings.soakMs ?? Infinity);
    this.soakBranches = settings.soakMs === undefined ? undefined : new Set();
  }

  run(jobs: Iterable<Job>): Promise<void> {
    const { loaded, settings, unfinished } = this;
    return inWorkers(loaded, settings, this.whileOpen(jobs), (job, warm) => {
      const earlierJobs = Promise.allSettled(settings.soakMs === undefined ? unfinished : []);
      const work = withExecutor(loaded, settings.timeoutMs, (fresh) =>
        this.playBatch(job, warm, fresh, earlierJobs),
      );
      unfinished.add(work);
      return work.finally(() => {
        unfinished.delete(work);
        warm.close();
      });
    });
  }

  totalsFor(property: string): Totals {
    return sumTotals(
      this.counted().flatMap((part) => (part.property === property ? part.totals : [])),
    );
  }

  branches(): Set<number> {
    return this.soakBranches ?? new Set(this.counted().flatMap(({ branches }) => [...branches]));
  }

  /** Leaves out what other workers played beyond a failure, which timing decides. */
  private counted(): Part[] {
    return this.parts.filter(
      ({ batch, property }) => batch.firstScenario <= this.lastScenario(property),
    );
  }

  private lastScenario(property: string): number {
    const stops = this.settings.stopAtFirst ? this.stops.values() : [this.stops.get(property)];
    return Math.min(...Array.from(stops, (scenario) => scenario ?? Infinity));
  }

  private isOpen(property: string, scenario: number): boolean {
    if (this.settings.signal?.aborted || performance.now() > this.deadline) return false;
    return scenario < this.lastScenario(property);
  }

  private *whileOpen(jobs: Iterable<Job>): Generator<Job> {
    for (const job of jobs) {
      const { firstScenario } = job.batch;
      if (!this.settings.properties.some((name) => this.isOpen(name, firstScenario))) return;
      yield job;
    }
  }

  private async playBatch(
    job: Job,
    warm: Executor,
    fresh: Executor,
    earlierJobs: Promise<unknown>,
  ) {
    const { settings, known } = this;
    const triage = new Triage(warm, fresh, settings.differences.includes('history'));
    const { batch } = job;
    const parts = settings.properties.map(
      (property): Part => ({
        batch,
        property,
        totals: [],
        branches: this.soakBranches ?? new Set(),
      }),
    );
    const passed: Played[] = [];
    const places = new WeakMap<Trial, Place>();
    const ofSource: Totals[] = [];
    const run: RunLink = {
      wants: async (property, scenario) => {
        while (this.diagnosis) await this.diagnosis;
        return this.isOpen(property, scenario);
      },
      count: (work) => {
        ofSource.push(reachTotals(work));
        this.explored += work.explored ?? 0;
        this.showProgress();
      },
      warn: (text) => ofSource.push({ ...reachTotals({}), warnings: [text] }),
    };
    // Failures are dealt with in the order of their scenarios, so the workers' timing cannot show.
    const inTurn = async (place: Place, work: () => Promise<void>) => {
      await earlierJobs;
      while (this.diagnosis) await this.diagnosis;
      if (!this.isOpen(place.property, place.scenario) && settings.soakMs === undefined) return;
      const done = work().finally(() => {
        this.diagnosis = undefined;
      });
      this.diagnosis = done.catch(() => {});
      await done;
    };

    for await (const { trial, scenario, options, warningIfItPasses } of job.source.trials(
      batch,
      run,
    )) {
      const played = await triage.play(trial, options);
      const playsBefore = fresh.plays;
      const unknown = played.failure && (await known.subtract(fresh, played.failure));
      const isKnown = played.failure !== undefined && unknown === undefined;
      // To rule out other bugs, the trial was last played without the known one's cause.
      const outcome = isKnown && fresh.plays > playsBefore ? fresh.latest : played;
      const totals = { ...totalsOf(trial.scenario, outcome), knownFailures: +isKnown };
      const part = parts[settings.properties.indexOf(trial.property)];
      part.totals.push(totals);
      if (warningIfItPasses && !played.failure) totals.warnings.push(warningIfItPasses);
      for (const taken of outcome.branches) {
        for (let at = taken.indexOf(1); at >= 0; at = taken.indexOf(1, at + 1))
          part.branches.add(at);
      }
      if (part === parts[0] && !unknown) passed.push(playedOf(trial, played));
      this.scenarios++;
      this.showProgress();
      if (unknown === undefined) continue;
      const place = { property: trial.property, scenario };
      places.set(unknown.trial, place);
      await inTurn(place, async () => {
        const { failure, warning } = await triage.rule(unknown);
        if (warning) totals.warnings.push(`Scenario ${scenario} of ${trial.property}: ${warning}`);
        if (failure) await this.keep(fresh, failure, places.get(failure.trial) ?? place);
      });
    }

    const { unrepeated } = triage;
    const place = unrepeated && places.get(unrepeated.trial);
    if (place)
      await inTurn(place, async () => this.keep(fresh, await asFlaky(fresh, unrepeated), place));
    if (!settings.signal?.aborted && batch.endScenario <= this.lastScenario(parts[0].property)) {
      const commands = await commandEffects(
        warm,
        passed,
        new Dice(`${settings.seed}/effects ${batch.number}`),
      );
      parts[0].totals.push(reachTotals({ commands }));
    }
    // The source worked for whichever property went on longest.
    const lasts = parts.map(({ property }) => this.lastScenario(property));
    parts[lasts.indexOf(Math.max(...lasts))].totals.push(...ofSource);
    // A soak must not keep each trial's totals.
    this.parts.push(...parts.map((part) => ({ ...part, totals: [sumTotals(part.totals)] })));
  }

  /**
   * A plain divergence ends every property's search, as it would fail under each. A shard goes on,
   * since only `merge` knows whether the property that met it had got that far.
   */
  private stop(place: Place, failure: Failure): void {
    const { properties, shard } = this.settings;
    const endsAll = !shard && failure.property === PLAIN_PROPERTY;
    for (const property of endsAll ? properties : [place.property]) {
      if (!this.stops.has(property)) this.stops.set(property, place.scenario);
    }
  }

  private async keep(executor: Executor, confirmed: Failure, place: Place): Promise<void> {
    const { settings, known } = this;
    const unknown = await known.subtract(executor, confirmed);
    if (unknown === undefined) return;
    const isNew = (failure: Failure) => {
      if (known.has(failure)) return false;
      if (settings.soakMs === undefined) this.stop(place, failure);
      else known.add(failure);
      return true;
    };
    const isKnown = async (failure: Failure) => !(await known.subtract(executor, failure));
    const kept = await keepFailure(executor, unknown, settings, isNew, isKnown);
    if (kept === undefined) return;
    const failure = { ...kept.failure, search: { ...place, ...kept.effort } };
    this.failures.push(failure);
    if (settings.soakMs !== undefined) settings.progress.found(failure);
  }

  private showProgress(): void {
    const { runs, properties, shard, progress } = this.settings;
    const budget = Number.isFinite(runs) && !shard ? ` of ${runs * properties.length}` : '';
    const explored = this.explored > 0 ? `, ${this.explored} explored` : '';
    progress.status(
      `${this.loaded.subject.name}: ${this.scenarios}${budget} scenarios compared${explored}`,
    );
  }
}
