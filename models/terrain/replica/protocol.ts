import type { JoinHead } from '../join/join-head.js';
import type { Join } from '../join/read-join-stream.js';
import type { RepairRecord } from '../repair/repair.js';
import type { SculptLimits } from '../sculpt/limits.js';
import type { RepairResult, Replica } from './replica.js';

/** A record that arrived while there was no replica to take it. */
export interface HeldRecord {
  seq: number;
  bytes: Uint8Array;
}

/** The steps that a shell takes with its replica. A planted defect replaces one of them. */
export interface Protocol {
  pump(replica: Replica, maxRecords: number): void;
  repair(replica: Replica, record: RepairRecord): RepairResult;
  /** The limits under which a joiner replays. */
  replayLimits(head: JoinHead, local: SculptLimits): SculptLimits;
  nextFeatureId(join: Join): number;
  resumeStrokes(replica: Replica, head: JoinHead): void;
  /** Hands a new replica the records that came while its join stream was on the way. */
  catchUp(replica: Replica, backlog: readonly HeldRecord[]): void;
}

export const PROTOCOL: Protocol = {
  pump: (replica, maxRecords) => replica.pump(maxRecords),
  repair: (replica, record) => replica.repair(record),
  replayLimits: (head) => head.limits,
  nextFeatureId: ({ head }) => head.nextFeatureId,
  resumeStrokes: (replica, head) => replica.resumeStrokes(head.strokes),
  catchUp(replica, backlog) {
    for (const { seq, bytes } of backlog) if (seq > replica.appliedSeq) replica.enqueue(bytes);
  },
};
