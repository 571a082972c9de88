import type { RefusalReason } from '../bytes/refusal.js';
import type { Join } from '../join/read-join-stream.js';
import type { ReplicaMessage } from '../log/messages.js';
import type { Save } from '../save/save.js';
import type { SculptLimits } from '../sculpt/limits.js';
import type { MaskRegistry } from '../world/brush-mask.js';
import type { HeldRecord } from './protocol.js';
import type { Fault, ReplicaData, ReplicaEvent } from './replica-data.js';

/** One peer's own choices. None of them may affect the terrain that it ends up with. */
export interface LocalSettings {
  limits: SculptLimits;
  pageTiles: number;
  pageDelayTicks: number;
  recordsPerTick: number;
}

export type RejoinCause =
  | Exclude<Fault, 'none' | 'checkpoint'>
  | 'two-repairs'
  | 'repair-failed'
  | 'repair-unavailable'
  | 'broken-log';

export type ShellEvent =
  | ReplicaEvent
  | { kind: 'repair' | 'resync' | 'reset' }
  | { kind: 'rejoin'; cause: RejoinCause }
  | { kind: 'joined'; join: Join }
  | { kind: 'join-refused'; reason: RefusalReason };

/** A join that was asked for and has not been answered. */
interface Joining {
  backlog: HeldRecord[];
  masks: MaskRegistry;
  /** A stream from before this record shows a world that is gone. */
  resetSeq: number;
  damagedStreams: number;
}

/** With neither a replica nor a join under way, the shell has given up. */
export interface ShellData {
  local: LocalSettings;
  replica: ReplicaData | undefined;
  joining: Joining | undefined;
  /** The save of the latest join, which the next one may be able to reuse. */
  save: Save | undefined;
  isAwaitingRepair: boolean;
  outbox: ReplicaMessage[];
}

export function shellDataFor(replica: ReplicaData | undefined, local: LocalSettings): ShellData {
  return {
    local,
    replica,
    joining: undefined,
    save: undefined,
    isAwaitingRepair: false,
    outbox: [],
  };
}
