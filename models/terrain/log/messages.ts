import { blob, struct, u32, type ValueOf, variant } from '../bytes/codec.js';
import { joinRequest } from '../join/join-head.js';
import { repairRecord, repairRequest } from '../repair/repair.js';

/** Only records are in the log. The rest travels beside it and takes no `seq` of its own. */
export const authorityMessage = variant({
  record: struct({ record: blob }),
  repair: repairRecord,
  repairUnavailable: struct({ seq: u32 }),
  join: struct({ stream: blob }),
  /** Starts a connection. The records that follow are those after `seq`. */
  welcome: struct({ seq: u32 }),
});
export type AuthorityMessage = ValueOf<typeof authorityMessage>;

export const replicaMessage = variant({
  matched: struct({ seq: u32 }),
  repairRequest,
  joinRequest,
});
export type ReplicaMessage = ValueOf<typeof replicaMessage>;
