import type { TrialSettings } from '../generate/trial-source.js';
import type { ReportedFailure } from './report-schema.js';

/** Hears how a run is going. */
export interface Progress {
  /** What is being done now. It replaces the status before it. */
  status(text: string): void;
  /** Something worth a lasting line. */
  note(text: string): void;
  /** A failure's cause is known, and its long shrinking starts. */
  explained?(failure: ReportedFailure): void;
  /** A soak has found a failure, and goes on. */
  found(failure: ReportedFailure): void;
}

/**
 * Marks a run that the next save may end at any moment. It saves a case only once that is shrunk,
 * and does not search while a stored case fails.
 */
export interface EditLoop {
  /** It is known whether the stored cases hold. */
  replayed(): void;
}

/** One subject's run, with every default filled in. */
export interface RunSettings extends TrialSettings {
  /** Scenarios per property. A soak has no count, and ends at `soakEndMs` by `performance.now`. */
  runs: number;
  soakEndMs: number | undefined;
  /** Nobody has asked for a count of scenarios, so a heavy game plays as many as its work allows. */
  isWorkBounded: boolean;
  /** Scenarios that the guided search may try. Undefined for the default, which counts work too. */
  explore: number | undefined;
  /** Files and folders of recorded matches. */
  from: readonly string[];
  /** The folder that compared scenarios are recorded in. */
  record?: string;
  /** Undefined to read and write no cases. */
  corpus: string | undefined;
  /** The user named the folder, so it should be there. */
  isCorpusNamed: boolean;
  update: boolean;
  workers: number;
  shard: { index: number; count: number } | undefined;
  /** End all searches at the first scenario on which any fails. */
  stopAtFirst: boolean;
  signal: AbortSignal | undefined;
  progress: Progress;
  editLoop?: EditLoop;
}
