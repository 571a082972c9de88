import type { FloatArithmetic } from '../../../harness/contract/index.js';
import { decode } from '../bytes/codec.js';
import { attempt, Refusal } from '../bytes/refusal.js';
import { type Checkpoint, logRecord } from '../log/record.js';
import { fitsWorld, mendWorld, type RepairRecord, type RepairRequest } from '../repair/repair.js';
import type { Operations } from '../sculpt/operation.js';
import { SculptReplayer } from '../sculpt/sculpt-replayer.js';
import { isBrushMask } from '../world/brush-mask.js';
import type { FeatureOpsResult } from '../world/feature-stack.js';
import type { OpenStroke } from '../world/open-strokes.js';
import type { TerrainWorld } from '../world/terrain-world.js';
import { RecordPump } from './record-pump.js';
import type { Check, Fault, ReplicaData, ReplicaEvent } from './replica-data.js';

type EnqueueResult = 'queued' | 'wrong-seq' | 'undecodable' | 'reset';

/** After `rejected` nothing has changed. After `still-differs` the fault stands. */
export type RepairResult = 'repaired' | 'rejected' | 'still-differs';

/** Follows the authority's log on one world. */
export class Replica {
  readonly replayer: SculptReplayer;
  readonly world: TerrainWorld;
  private readonly records: RecordPump;

  constructor(
    readonly data: ReplicaData,
    f32: FloatArithmetic,
    report: (event: ReplicaEvent) => void = () => {},
    operations?: Operations,
  ) {
    this.replayer = new SculptReplayer(data.replayer, f32, operations);
    this.world = this.replayer.world;
    this.records = new RecordPump(data, this.replayer, report);
  }

  /** The `seq` that the next enqueued record must have. */
  get nextSeq(): number {
    return this.data.nextSeq;
  }

  /** The latest record that was applied or checked. */
  get appliedSeq(): number {
    return this.data.appliedSeq;
  }

  /** Records not yet consumed, a blocked one included. */
  get queued(): number {
    return this.data.queue.length;
  }

  /** Whether a pending record or a resumed stroke needs codes that have not been loaded. */
  get waiting(): boolean {
    const { isBlocked, resumedTiles } = this.data;
    return isBlocked || !resumedTiles.every((tile) => this.world.pages.isLoaded(tile));
  }

  get sculptDigest(): bigint {
    return this.data.replayer.digest;
  }

  get lastFeatureOps(): FeatureOpsResult | undefined {
    return this.data.lastFeatureOps;
  }

  /** Checkpoints compared, failed ones included. */
  get checks(): number {
    return this.data.checks;
  }

  get lastCheck(): Check | undefined {
    return this.data.lastCheck;
  }

  get fault(): Fault {
    return this.data.fault;
  }

  /** 0 without a fault. For a dropped step, the last step of its run. */
  get faultSeq(): number {
    return this.data.faultSeq;
  }

  /** During a checkpoint fault, the values that a repair has to meet. */
  get faultCheckpoint(): Checkpoint | undefined {
    return this.fault === 'checkpoint' ? this.lastCheck?.expected : undefined;
  }

  /** Repairs since a checkpoint last matched. */
  get repairsInARow(): number {
    return this.data.repairsInARow;
  }

  /** Anything but `queued` changes nothing, and is no fault. */
  enqueue(bytes: Uint8Array): EnqueueResult {
    const record = attempt(() => decode(logRecord, bytes));
    if (record instanceof Refusal) return 'undecodable';
    if (record.body.kind === 'mask' && !isBrushMask(record.body.mask)) return 'undecodable';
    if (record.body.kind === 'reset') return 'reset';
    if (record.seq !== this.nextSeq) return 'wrong-seq';
    this.data.queue.push(record);
    this.data.nextSeq++;
    return 'queued';
  }

  /** Consumes records until the queue's end, a pending one or a fault, and returns how many. */
  pump(maxRecords = Number.POSITIVE_INFINITY): number {
    if (!this.world.pages.demand(this.data.resumedTiles)) return 0;
    this.data.resumedTiles = [];
    return this.records.pump(maxRecords);
  }

  /** Carries on the strokes that were open at the join. Allowed once, before any record. */
  resumeStrokes(strokes: readonly OpenStroke[]): void {
    if (strokes.length === 0) return;
    if (!this.data.mayResumeStrokes) {
      throw new Error('Strokes can be resumed only once, before the first record applies');
    }
    this.data.mayResumeStrokes = false;
    for (const stroke of strokes) this.world.strokes.open(stroke);
    this.data.resumedTiles = strokes.flatMap(({ tiles }) => tiles);
    this.world.pages.demand(this.data.resumedTiles);
  }

  /** Undefined when there is nothing for the authority to fix. */
  buildRepairRequest(): RepairRequest | undefined {
    const target = this.faultCheckpoint;
    if (!target || target.syncHash === this.world.syncHash()) return undefined;
    return { seq: this.faultSeq, tileHashes: [...this.world.ground.tileHashes()] };
  }

  repair(record: RepairRecord): RepairResult {
    if (!this.faultCheckpoint || record.seq !== this.faultSeq) return 'rejected';
    if (!fitsWorld(this.world, record)) return 'rejected';
    mendWorld(this.world, record);
    if (!this.resync()) return 'still-differs';
    this.data.repairsInARow++;
    return 'repaired';
  }

  /** Clears a checkpoint fault if the content agrees, by adopting what content cannot tell. */
  resync(): boolean {
    const target = this.faultCheckpoint;
    if (target?.syncHash !== this.world.syncHash()) return false;
    this.data.replayer.digest = target.sculptDigest;
    this.world.stack.data.nextId = target.nextFeatureId;
    this.data.fault = 'none';
    this.data.faultSeq = 0;
    return true;
  }
}
