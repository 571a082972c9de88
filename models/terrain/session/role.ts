import type { Message } from '../../../harness/contract/index.js';
import type { SculptReplayer } from '../sculpt/sculpt-replayer.js';
import type { TerrainCommand } from './commands.js';

/** The terrain as it is after the record `seq`. */
export interface TerrainAt {
  seq: number;
  replayer: SculptReplayer;
}

/** What one peer does in a session: lead it or follow it. */
export interface Role {
  /** All of its state, as structured-cloneable data. */
  readonly data: unknown;
  /** Undefined while it has no world. */
  terrain(): TerrainAt | undefined;
  apply(command: TerrainCommand): void;
  step(): void;
  connection(other: number, isUp: boolean): void;
  receive(message: Uint8Array, from: number): void;
  send(): Message[];
  drain(): void;
}
