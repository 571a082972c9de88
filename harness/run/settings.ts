import type { Difference } from '../contract/differences.js';
import type { Engine } from '../drivers/find-engine.js';

/** Hears how a run is going. */
export interface Progress {
  /** What is being done now. It replaces the status before it. */
  status(text: string): void;
  /** Something worth a lasting line. */
  note(text: string): void;
}

/** One subject's run, with every default filled in. */
export interface RunSettings {
  seed: number;
  /** Scenarios per property. A soak has no count, and ends after `soakMs`. */
  runs: number;
  soakMs: number | undefined;
  /** The names of the properties to search. */
  properties: readonly string[];
  differences: readonly Difference[];
  defect: string | undefined;
  engine: Engine | undefined;
  exact: boolean;
  timeoutMs: number;
  /** Undefined to read and write no cases. */
  corpus: string | undefined;
  update: boolean;
  workers: number;
  shard: { index: number; count: number } | undefined;
  /** End all searches at the first scenario on which any fails. */
  stopAtFirst: boolean;
  signal: AbortSignal | undefined;
  progress: Progress;
}
