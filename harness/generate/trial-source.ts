import type { Trial } from '../contract/scenario.js';
import type { PlayOptions } from '../play/executor.js';
/** A range of scenario numbers that is played in order, under every property, in peers of its own. */
export interface Batch {
  /** Counts a run's batches, from 0. It picks the second peer's locale, zone and clock. */
  number: number;
  firstScenario: number;
  endScenario: number;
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

export interface NumberedTrial {
  trial: Trial;
  scenario: number;
  options?: Partial<PlayOptions>;
  warningIfItPasses?: string;
}

/** What a source may ask of the run, and tell it. */
export interface RunLink {
  /** Whether the run still wants a property's scenario. It waits while a failure is diagnosed. */
  wants(property: string, scenario: number): Promise<boolean>;
  count(work: { explored?: number; uncompared?: number }): void;
  warn(text: string): void;
}

/** Where trials come from. The run loop knows nothing else of it. */
export interface TrialSource {
  /** A batch's trials. They depend on the seed, and never on timing or on the other properties. */
  trials(batch: Batch, run: RunLink): AsyncIterable<NumberedTrial>;
}
