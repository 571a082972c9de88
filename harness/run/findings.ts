import { plainPropertyOf } from '../contract/property.js';
import type { KnownBugs } from '../diagnose/known-bugs.js';
import { unlessInterrupted } from '../drivers/interrupt.js';
import type { Executor } from '../play/executor.js';
import type { Failure } from '../play/failure.js';
import { keepFailure } from './keep-failure.js';
import type { ReportedFailure } from './report-schema.js';
import type { RunSettings } from './settings.js';

/** Where in a search a failure was met. */
export interface Place {
  property: string;
  scenario: number;
}

/** A search's failures, and so how far each property is still to go. It ends at its first. */
export class Findings {
  readonly failures: ReportedFailure[] = [];
  /** Property → the scenario at which its search ended. */
  readonly stops = new Map<string, number>();
  private readonly unfinished = new Set<Promise<unknown>>();
  /** One failure is dealt with at a time, and play waits: it would nearly always be in vain. */
  private diagnosis: Promise<void> | undefined;

  constructor(
    protected readonly settings: RunSettings,
    readonly known: KnownBugs,
  ) {}

  lastScenario(property: string): number {
    const stops = this.settings.stopAtFirst ? this.stops.values() : [this.stops.get(property)];
    return Math.min(...Array.from(stops, (scenario) => scenario ?? Infinity));
  }

  isOpen({ property, scenario }: Place): boolean {
    return !this.settings.signal?.aborted && scenario < this.lastScenario(property);
  }

  /** Whether any property still wants a scenario. */
  async wants(scenario: number): Promise<boolean> {
    while (this.diagnosis) await this.diagnosis;
    return this.settings.properties.some((property) => this.isOpen({ property, scenario }));
  }

  /** Runs a batch, and tells it when the earlier ones are done. */
  inOrder(batch: (turn: Promise<unknown>) => Promise<void>): Promise<void> {
    const work = batch(Promise.allSettled(this.unfinished));
    this.unfinished.add(work);
    return work.finally(() => this.unfinished.delete(work));
  }

  /** Failures are dealt with in the order of their scenarios, so the workers' timing cannot show. */
  async inTurn(turn: Promise<unknown>, place: Place, work: () => Promise<void>): Promise<void> {
    await turn;
    while (this.diagnosis) await this.diagnosis;
    if (place.scenario >= this.lastScenario(place.property)) return;
    const done = work().finally(() => {
      this.diagnosis = undefined;
    });
    this.diagnosis = done.catch(() => {});
    await done;
  }

  /** Shrinks and saves a confirmed failure, unless it is a known bug. */
  async keep(executor: Executor, confirmed: Failure, place: Place): Promise<void> {
    const { known } = this;
    const remainder = await unlessInterrupted(known.subtract(executor, confirmed));
    const failure = remainder ? remainder.failure : confirmed;
    // With no time left to tell two failures apart, each property keeps its first.
    const isLate =
      this.settings.signal?.aborted &&
      this.failures.some(({ property }) => property === confirmed.property);
    if (failure === undefined || isLate) return;
    const isNew = (diagnosed: Failure) => {
      if (known.has(diagnosed)) return false;
      this.admit(diagnosed, place);
      return true;
    };
    const isKnown = async (lane: Executor, candidate: Failure) =>
      (await known.subtract(lane, candidate)).failure === undefined;
    const kept = await keepFailure(executor, failure, this.settings, isNew, isKnown);
    if (kept) this.report({ ...kept.failure, search: { ...place, ...kept.effort } });
  }

  /** A plain divergence ends every property's search, as it would fail under each. */
  protected admit(failure: Failure, place: Place): void {
    const ended =
      failure.property === plainPropertyOf(failure.property)
        ? this.settings.properties
        : [place.property];
    for (const property of ended)
      if (!this.stops.has(property)) this.stops.set(property, place.scenario);
  }

  protected report(failure: ReportedFailure): void {
    this.failures.push(failure);
  }
}

/** Only `merge` knows whether the property that met a plain divergence had got that far. */
class ShardFindings extends Findings {
  protected override admit(_: Failure, { property, scenario }: Place): void {
    this.stops.set(property, scenario);
  }
}

/** A soak goes on until its time is up, and what it finds becomes a known bug. */
class SoakFindings extends Findings {
  override isOpen(place: Place): boolean {
    return performance.now() < (this.settings.soakEndMs as number) && super.isOpen(place);
  }

  override inOrder(batch: (turn: Promise<unknown>) => Promise<void>): Promise<void> {
    return batch(Promise.resolve());
  }

  protected override admit(failure: Failure): void {
    this.known.add(failure);
  }

  protected override report(failure: ReportedFailure): void {
    super.report(failure);
    this.settings.progress.found(failure);
  }
}

export function findingsOf(settings: RunSettings, known: KnownBugs): Findings {
  if (settings.soakEndMs !== undefined) return new SoakFindings(settings, known);
  return new (settings.shard ? ShardFindings : Findings)(settings, known);
}
