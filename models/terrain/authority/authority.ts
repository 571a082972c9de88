import type { FloatArithmetic } from '../../../harness/contract/index.js';
import { decode, encode } from '../bytes/codec.js';
import { attempt, Refusal } from '../bytes/refusal.js';
import { checkMaskBytes } from '../join/join-head.js';
import { type BodyOf, logRecord, type RecordBody, recordBody } from '../log/record.js';
import type { SculptLimits } from '../sculpt/limits.js';
import type { Operations } from '../sculpt/operation.js';
import { type ReplayerData, SculptReplayer } from '../sculpt/sculpt-replayer.js';
import { type BrushMask, isBrushMask, maskHash } from '../world/brush-mask.js';
import { strokeKey } from '../world/open-strokes.js';
import type { TerrainWorld } from '../world/terrain-world.js';
import { CheckpointHistory, type KeptCheckpoint } from './checkpoint-history.js';

/** A record as an author asks for it. The authority numbers steps. */
export type Edit =
  Omit<BodyOf<'step'>, 'step'> | BodyOf<'strokeEnd' | 'patch' | 'featureOps' | 'operation'>;

/** A refused edit changes nothing and takes no place in the log. */
export type Verdict = { accepted: true } | { accepted: false; reason: string };

export interface AuthorityData {
  replayer: ReplayerData;
  seq: number;
  kept: KeptCheckpoint[];
  /** Open stroke → checkpoints since its last step. */
  idleCheckpoints: Map<number, number>;
  checkpointsSinceMaskRoll: number;
  /** Encoded records that were not yet taken. */
  unsent: Uint8Array[];
}

/**
 * A checkpoint covers neither open strokes nor masks. So that a replica cannot lose one unnoticed
 * for longer than this, the authority then ends an idle stroke, and names every mask again.
 */
export const UNMENTIONED_CHECKPOINTS_MAX = 4;

const ACCEPTED: Verdict = { accepted: true };

/** The one peer that decides what happens to the terrain, and in which order. It is unpaged. */
export class Authority {
  replayer: SculptReplayer;
  history: CheckpointHistory;

  constructor(
    readonly data: AuthorityData,
    private readonly f32: FloatArithmetic,
    private readonly operations?: Operations,
  ) {
    this.replayer = new SculptReplayer(data.replayer, f32, operations);
    this.history = new CheckpointHistory(this.world, data.kept);
  }

  static dataFor(world: TerrainWorld, limits: SculptLimits): AuthorityData {
    const replayer = { world: world.data, limits, digest: 0n };
    return {
      replayer,
      seq: 0,
      kept: [],
      idleCheckpoints: new Map(),
      checkpointsSinceMaskRoll: 0,
      unsent: [],
    };
  }

  get world(): TerrainWorld {
    return this.replayer.world;
  }

  submit(edit: Edit): Verdict {
    const numbered =
      edit.kind === 'step' ? { ...edit, step: this.world.strokes.get(edit)?.steps ?? 0 } : edit;
    // The authority executes what replicas will decode, and keeps nothing of the caller's.
    const body = attempt(() => decode(recordBody, encode(recordBody, numbered)) as typeof numbered);
    if (body instanceof Refusal) return { accepted: false, reason: body.reason };

    this.world.setRecordSeq(this.data.seq + 1);
    if (body.kind === 'featureOps') {
      const result = this.world.applyFeatureOps(body.ops);
      if (!result.accepted) return { accepted: false, reason: result.reason };
    } else {
      const outcome = this.replayer.apply(body);
      if (outcome.status !== 'applied') {
        return { accepted: false, reason: 'reason' in outcome ? outcome.reason : outcome.status };
      }
      if (body.kind !== 'strokeEnd') this.world.publish(outcome.tiles);
      if ('stroke' in body) this.data.idleCheckpoints.delete(strokeKey(body));
    }
    this.append(body);
    return ACCEPTED;
  }

  /** A mask travels whole once. After that every replica has it, from the log or from its join. */
  announceMask(mask: BrushMask): Verdict {
    if (!isBrushMask(mask)) return { accepted: false, reason: 'malformed' };
    const { masks } = this.world.data;
    const hash = maskHash(mask);
    if (masks.has(hash)) {
      this.append({ kind: 'maskByHash', maskHash: hash });
      return ACCEPTED;
    }
    // A session whose masks do not fit a join stream could never be joined again.
    const refusal = attempt(() => checkMaskBytes([...masks.values(), mask]));
    if (refusal) return { accepted: false, reason: refusal.reason };
    masks.set(hash, new Uint8Array(mask));
    this.append({ kind: 'mask', mask });
    return ACCEPTED;
  }

  /** Names every mask by its hash, which stops a replica that lacks one. */
  callMaskRoll(): void {
    this.data.checkpointsSinceMaskRoll = 0;
    for (const mask of this.world.data.masks.values()) this.announceMask(mask);
  }

  writeCheckpoint(): void {
    const { idleCheckpoints } = this.data;
    for (const stroke of this.world.strokes.sorted()) {
      const idle = idleCheckpoints.get(strokeKey(stroke)) ?? 0;
      if (idle < UNMENTIONED_CHECKPOINTS_MAX) idleCheckpoints.set(strokeKey(stroke), idle + 1);
      else this.submit({ kind: 'strokeEnd', ...stroke });
    }
    if (this.data.checkpointsSinceMaskRoll >= UNMENTIONED_CHECKPOINTS_MAX) this.callMaskRoll();
    this.data.checkpointsSinceMaskRoll++;
    this.append({ kind: 'checkpoint', ...this.replayer.checkpoint() });
    this.history.keep(this.data.seq);
  }

  /** Replaces the world wholesale. The numbering and the session's masks go on. */
  reset(world: TerrainWorld, limits: SculptLimits): void {
    const { seq, unsent } = this.data;
    world.data.masks = this.world.data.masks;
    Object.assign(this.data, Authority.dataFor(world, limits), { seq, unsent });
    this.replayer = new SculptReplayer(this.data.replayer, this.f32, this.operations);
    this.history = new CheckpointHistory(this.world, this.data.kept);
    this.append({ kind: 'reset' });
  }

  takeRecords(): Uint8Array[] {
    return this.data.unsent.splice(0);
  }

  private append(body: RecordBody): void {
    this.data.unsent.push(encode(logRecord, { seq: ++this.data.seq, body }));
  }
}
