import type { Checkpoint, LogRecord } from '../log/record.js';
import type { ReplayerData } from '../sculpt/sculpt-replayer.js';
import type { FeatureOpsResult } from '../world/feature-stack.js';

/** Only `checkpoint` can be mended in place. After any other the shell has to rejoin. */
export type Fault = 'none' | 'checkpoint' | 'unknown-mask' | 'dropped-step' | 'feature-ops-refused';

/** One checkpoint, as the authority wrote it and as the replica found things. */
export interface Check {
  seq: number;
  expected: Checkpoint;
  actual: Checkpoint;
  matched: boolean;
}

/** What a replica tells whoever watches it. */
export type ReplicaEvent =
  | { kind: 'pending-in-mid-run' | 'step-clipped' | 'hash-only-mask' }
  | { kind: 'checked'; check: Check };

export interface ReplicaData {
  replayer: ReplayerData;
  queue: LogRecord[];
  nextSeq: number;
  appliedSeq: number;
  /** The record at the head of the queue waits for its ground. */
  isBlocked: boolean;
  /** The tiles of resumed strokes, until they have all been loaded. */
  resumedTiles: number[];
  mayResumeStrokes: boolean;
  fault: Fault;
  faultSeq: number;
  checks: number;
  lastCheck: Check | undefined;
  lastFeatureOps: FeatureOpsResult | undefined;
  repairsInARow: number;
}

/** A replica whose world has the effects of the log up to `seq`. */
export function replicaDataAt(seq: number, replayer: ReplayerData): ReplicaData {
  return {
    replayer,
    queue: [],
    nextSeq: seq + 1,
    appliedSeq: seq,
    isBlocked: false,
    resumedTiles: [],
    mayResumeStrokes: true,
    fault: 'none',
    faultSeq: 0,
    checks: 0,
    lastCheck: undefined,
    lastFeatureOps: undefined,
    repairsInARow: 0,
  };
}
