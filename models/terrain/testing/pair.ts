import { createFloatUnit } from '../../../harness/differences/fp/create-float-unit.js';
import { Authority, type Edit } from '../authority/authority.js';
import { encode } from '../bytes/codec.js';
import { logRecord, type RecordBody } from '../log/record.js';
import type { RepairRecord } from '../repair/repair.js';
import { Replica } from '../replica/replica.js';
import { replicaDataAt } from '../replica/replica-data.js';
import type { SculptLimits } from '../sculpt/limits.js';
import type { WorldSettings } from '../world/grid.js';
import { hillyWorld } from '../world/hilly-world.js';

export const { f32 } = createFloatUnit({});

export const SETTINGS: WorldSettings = { tilesX: 3, tilesY: 2, cellSizeMm: 1000 };

export const LIMITS: SculptLimits = {
  keepOutMarginMm: 1000,
  radiusMaxMm: 5000,
  strengthMax: 2000,
  strokeStepsMax: 24,
  patchCellsMax: 30,
};

export function newAuthority(settings = SETTINGS): Authority {
  return new Authority(Authority.dataFor(hillyWorld(settings, 1), LIMITS), f32);
}

/** With no page loaded, if it is paged. */
export function newReplica(pageTiles = 0, settings = SETTINGS): Replica {
  const world = hillyWorld(settings, 1, pageTiles);
  world.pages.evictAll();
  return new Replica(replicaDataAt(0, { world: world.data, limits: LIMITS, digest: 0n }), f32);
}

export type Entry = Edit | Uint8Array | 'checkpoint';

/** Has the authority write each edit, mask or checkpoint, none of which it may refuse. */
export function write(authority: Authority, ...entries: Entry[]): void {
  for (const entry of entries) {
    if (entry === 'checkpoint') {
      authority.writeCheckpoint();
      continue;
    }
    const verdict =
      entry instanceof Uint8Array ? authority.announceMask(entry) : authority.submit(entry);
    if (!verdict.accepted) throw new Error(`The authority refused an entry: ${verdict.reason}`);
  }
}

/** An authority and a replica, with no shell between them. */
export class Pair {
  readonly authority: Authority;
  readonly replica: Replica;

  constructor(pageTiles = 0, settings = SETTINGS) {
    this.authority = newAuthority(settings);
    this.replica = newReplica(pageTiles, settings);
  }

  /** Writes the entries, and enqueues their records. */
  queue(...entries: Entry[]): void {
    write(this.authority, ...entries);
    for (const record of this.authority.takeRecords()) this.replica.enqueue(record);
  }

  play(...entries: Entry[]): void {
    this.queue(...entries);
    this.replica.pump();
  }

  /** Enqueues records that no authority would write. */
  forge(...bodies: RecordBody[]): void {
    const { replica } = this;
    for (const body of bodies) replica.enqueue(encode(logRecord, { seq: replica.nextSeq, body }));
  }

  /** The authority's answer to the replica's repair request. */
  repairRecord(): RepairRecord {
    const request = this.replica.buildRepairRequest();
    const record = request && this.authority.history.answer(request);
    if (!record) throw new Error('There is nothing to repair');
    return record;
  }
}
