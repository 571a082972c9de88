import type { Scenario } from '../contract/scenario.js';
import { mapValues } from '../contract/tagged-json.js';
import type { Batch } from '../generate/trial-source.js';
import type { Outcome } from '../play/outcome.js';
import type { SubjectReport, Totals } from './report-schema.js';
import type { RunSettings } from './settings.js';
import { type Addend, NO_TIME, sumTotals, totalsOf } from './totals.js';

/** A game whose trials take a twentieth of a second is a heavy one. */
export const HEAVY_TRIAL_WORK = 5e6;

/** What one property's trials in one batch came to. */
export class Part {
  totals: Addend[] = [];
  work = 0;
  readonly branches = new Set<number>();

  constructor(
    readonly batch: Batch,
    readonly property: string,
  ) {}

  add(scenario: Scenario, outcome: Outcome, more: Addend): void {
    this.totals.push({ ...totalsOf(scenario, outcome), ...more });
    for (const counter of outcome.branches) this.branches.add(counter);
  }
}

/** What a search has played, and how far it has got. */
export class Tally {
  readonly cost: NonNullable<SubjectReport['cost']> = { ...NO_TIME, heaviest: [] };
  explored = 0;
  private compared = 0;
  private readonly parts: Part[] = [];
  /** Batch → how many of its scenarios are done, or have been given up for their cost. */
  private readonly done = new Map<number, number>();

  /** @param lastScenario Where a property's search has ended, if it has. */
  constructor(
    private readonly name: string,
    private readonly settings: RunSettings,
    private readonly lastScenario: (property: string) => number,
  ) {}

  partsFor(batch: Batch): Part[] {
    const parts = this.settings.properties.map((property) => new Part(batch, property));
    this.parts.push(...parts);
    return parts;
  }

  charge(part: Part, { cost, heaviest }: Outcome): void {
    part.work += cost.work;
    this.cost.gameMs += cost.gameMs;
    this.cost.readingMs += cost.readingMs;
    if (heaviest.length > 0) this.cost.heaviest = heaviest;
    this.compared++;
  }

  /** @param share How much of this batch is done. */
  showProgress(batch: Batch, share: number): void {
    const { runs, shard, soakEndMs, progress } = this.settings;
    const size = batch.endScenario - batch.firstScenario;
    if (runs < Infinity) this.done.set(batch.number, size * Math.min(1, share));
    const done = [...this.done.values()].reduce((sum, one) => sum + one, 0);
    const left =
      soakEndMs === undefined
        ? `about ${Math.max(0, Math.ceil(100 - (100 * done * (shard?.count ?? 1)) / runs))}%`
        : `${Math.max(0, Math.ceil((soakEndMs - performance.now()) / 1000))} s`;
    const explored = this.explored > 0 ? `, ${this.explored} explored` : '';
    progress.status(`${this.name}: ${this.compared} scenarios compared${explored}; ${left} left`);
  }

  totalsFor(property: string): Totals {
    return sumTotals(
      this.counted().flatMap((part) => (part.property === property ? part.totals : [])),
    );
  }

  /** Where the time went, for a game that is heavy enough for that to be of use. */
  costIfHeavy(): SubjectReport['cost'] {
    const parts = this.counted();
    const work = parts.reduce((sum, part) => sum + part.work, 0);
    const runs = sumTotals(parts.flatMap(({ totals }) => totals)).runs;
    if (work <= HEAVY_TRIAL_WORK * runs && this.cost.heaviest.length === 0) return undefined;
    const { heaviest, ...times } = this.cost;
    return { ...this.cost, ...mapValues(times, (ms) => Math.round(ms as number)) };
  }

  branches(): Set<number> {
    return new Set(this.counted().flatMap(({ branches }) => [...branches]));
  }

  /** Leaves out what other workers played beyond a failure, which timing decides. */
  private counted(): Part[] {
    return this.parts.filter(
      ({ batch, property }) => batch.firstScenario <= this.lastScenario(property),
    );
  }
}
