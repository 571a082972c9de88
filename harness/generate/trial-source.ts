import type { Scenario, Trial } from '../contract/scenario.js';
import type { Executor } from '../play/executor.js';
import type { Outcome } from '../play/outcome.js';

/** A range of scenario numbers that is played in order, under every property, in peers of its own. */
export interface Batch {
  /** Counts a run's batches, from 0. It picks the second peer's locale, zone and clock. */
  number: number;
  firstScenario: number;
  endScenario: number;
  /** What comparing may cost each property. Infinite where the user has asked for a count of scenarios. */
  work: number;
  isLastOfSource?: boolean;
  /** Its generated matches are all short. */
  isShort?: boolean;
}

/** What every trial of a run has in common. */
export interface TrialSettings extends Pick<Trial, 'defect' | 'exact' | 'engine'> {
  seed: number;
  timeoutMs: number;
  /** The names of the properties to check. */
  properties: readonly string[];
  differences: readonly string[];
}

/** Every property checks the same scenario, so that they can share its plain play. */
export interface NumberedScenario {
  scenario: Scenario;
  number: number;
  /** It has thrown, or is the first to call what machines differ in, so it is compared at any cost. */
  isUrgent?: boolean;
  warningIfItPasses?: string;
}

/** What a source may ask of the run, and tell it. */
export interface RunLink {
  /** For what only play can tell. */
  executor: Executor;
  /** What the first property made of the latest scenario, if it played it. */
  firstOutcome?: Outcome;
  /** Whether some property still wants this scenario. It waits while a failure is diagnosed. */
  wants(number: number): Promise<boolean>;
  /** The share of its work that the first property has used up in this batch. */
  spent(): number;
  /** In how many of this batch's scenarios the game has met a difference. */
  timesMet(difference: string): number;
  count(work: { explored?: number; uncompared?: number; lateBranches?: number }): void;
  warn(text: string): void;
}

/** Where scenarios come from. The run loop knows nothing else of it. */
export interface TrialSource {
  /** A batch's scenarios. They depend on the seed, and never on timing. */
  scenarios(batch: Batch, run: RunLink): AsyncIterable<NumberedScenario>;
}
