import { setImmediate } from 'node:timers/promises';
import type { Scenario } from '../contract/scenario.js';
import type { Isolation } from '../drivers/seat.js';
import type { LoadedSubject } from '../load/loaded-subject.js';
import type { Table } from '../play/table.js';
import { type Batch, batchesOf } from './batches.js';
import { inLanes } from './lanes.js';
import type { Found } from './reduce.js';
import type { Totals } from './report-schema.js';
import type { RunSettings } from './settings.js';
import { sumTotals, totalsOf } from './totals.js';
import { type Suspect, triage } from './triage.js';
import { FIRST_BATCHES, trialAt } from './trial-at.js';

/** Warm peers can share a stale cache. So in the first batches a used one sometimes meets a peer that is new. */
const SCENARIOS_PER_NEW_PEER = 8;

/** Lets a soak deal with each failure as it comes, and go on. */
export interface Soak {
  isKnown(table: Table, suspect: Suspect): Promise<boolean>;
  keep(table: Table, found: Found): Promise<void>;
}

/** Plays generated scenarios until each property has failed or spent its budget. */
export class Search {
  /** For each property that was searched, its failure with the lowest scenario index. */
  readonly firstFailures = new Map<string, Found>();
  private readonly played: { batch: Batch; totals: Totals }[] = [];
  private readonly deadline: number;
  private scenarios = 0;
  /** Failures that are being confirmed, with their scenario indexes. */
  private readonly inTriage = new Map<Promise<unknown>, number>();

  constructor(
    private readonly loaded: LoadedSubject,
    private readonly settings: RunSettings,
    private readonly methods: readonly string[],
    private readonly soak?: Soak,
  ) {
    this.deadline = performance.now() + (settings.soakMs ?? Infinity);
  }

  run(): Promise<void> {
    return inLanes(this.loaded, this.settings, this.openBatches(), (batch, table) =>
      this.playBatch(batch, table),
    );
  }

  /** Leaves out what other workers played beyond a failure, which timing decides. */
  totalsFor(property: string): Totals {
    const counted = this.played.filter(
      ({ batch }) =>
        batch.property === property && batch.firstScenario <= this.lastScenario(property),
    );
    return sumTotals(counted.map(({ totals }) => totals));
  }

  private lastScenario(property: string): number {
    const stoppers = this.settings.stopAtFirst
      ? [...this.firstFailures.values()]
      : [this.firstFailures.get(property)];
    return Math.min(...stoppers.map((found) => found?.search.scenario ?? Infinity));
  }

  private isOpen(property: string, index: number): boolean {
    if (this.settings.signal?.aborted || performance.now() > this.deadline) return false;
    return index <= this.lastScenario(property);
  }

  /** Playing on while an earlier scenario's failure is confirmed would nearly always be in vain. */
  private async isOpenAfterTriage(property: string, index: number): Promise<boolean> {
    for (const [verifying, scenario] of this.inTriage)
      if (scenario < index) await verifying.then(() => setImmediate());
    return this.isOpen(property, index);
  }

  private *openBatches(): Generator<Batch> {
    for (const batch of batchesOf(this.settings)) {
      if (!this.settings.properties.some((property) => this.isOpen(property, batch.firstScenario)))
        return;
      if (this.isOpen(batch.property, batch.firstScenario)) yield batch;
    }
  }

  private async playBatch(batch: Batch, table: Table): Promise<void> {
    const { loaded, settings, methods, soak } = this;
    const { property, firstScenario, endScenario } = batch;
    const totals: Totals[] = [];
    let earlier: Scenario[] = [];
    let isolation: Isolation = 'warm';
    /** Flaky, unless the rest of the batch shows a failure that does repeat. */
    let unrepeated: Found | undefined;
    // A slow subject's batch could take all of a soak, and leave the other properties unplayed.
    const turnEnd = performance.now() + (settings.soakMs ?? Infinity) / settings.properties.length;
    table.close();
    for (let index = firstScenario; index < endScenario && this.isOpen(property, index); index++) {
      if (performance.now() > turnEnd) break;
      if (settings.stopAtFirst && !(await this.isOpenAfterTriage(property, index))) break;
      const trial = trialAt(loaded, settings, methods, batch, index);
      const newFirstPeer =
        trial.scenario.history.length > 0 &&
        property === loaded.properties[0].name &&
        index % SCENARIOS_PER_NEW_PEER === SCENARIOS_PER_NEW_PEER - 1 &&
        batch.number < FIRST_BATCHES;
      const outcome = await table.play(trial, { isolation, newFirstPeer });
      totals.push(totalsOf(trial.scenario, outcome.tally));
      this.reportProgress();
      if (outcome.failure === undefined) {
        earlier.push(trial.scenario);
        continue;
      }
      const suspect = { trial, outcome, earlier };
      earlier = [];
      if (await soak?.isKnown(table, suspect)) continue;
      const verified = await this.verify(table, suspect, index);
      const found = verified && {
        property: verified.trial.property,
        verified,
        search: { property, scenario: index },
      };
      const isFlaky = verified !== undefined && 'finding' in verified;
      if (found && !(isFlaky && isolation === 'warm')) {
        await this.record(table, isFlaky ? (unrepeated ?? found) : found);
        unrepeated = undefined;
      } else {
        // Module state may be behind it, so from here on each scenario gets an instance of its own.
        isolation = 'instance';
        unrepeated ??= found;
      }
      table.close();
    }
    if (unrepeated) await this.record(table, unrepeated);
    this.played.push({ batch, totals: sumTotals(totals) });
  }

  private verify(table: Table, suspect: Suspect, index: number) {
    const verifying = triage(table, suspect, this.settings.differences.includes('history'));
    this.inTriage.set(verifying, index);
    return verifying.finally(() => this.inTriage.delete(verifying));
  }

  private async record(table: Table, found: Found): Promise<void> {
    if (this.soak) return this.soak.keep(table, found);
    const { property, scenario } = found.search;
    if (scenario < (this.firstFailures.get(property)?.search.scenario ?? Infinity)) {
      this.firstFailures.set(property, found);
    }
  }

  private reportProgress(): void {
    const { runs, properties, shard, progress } = this.settings;
    const budget = Number.isFinite(runs) && !shard ? ` of ${runs * properties.length}` : '';
    progress.status(`${this.loaded.subject.name}: ${++this.scenarios}${budget} scenarios`);
  }
}
