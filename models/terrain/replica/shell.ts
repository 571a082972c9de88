import type { FloatArithmetic } from '../../../harness/contract/index.js';
import { decode, encode } from '../bytes/codec.js';
import { attempt, Refusal } from '../bytes/refusal.js';
import { type Join, readJoinStream } from '../join/read-join-stream.js';
import { type AuthorityMessage, authorityMessage, replicaMessage } from '../log/messages.js';
import { logRecord } from '../log/record.js';
import type { Operations } from '../sculpt/operation.js';
import type { MaskRegistry } from '../world/brush-mask.js';
import type { Protocol } from './protocol.js';
import { Replica } from './replica.js';
import { type ReplicaData, type ReplicaEvent, replicaDataAt } from './replica-data.js';
import type { RejoinCause, ShellData, ShellEvent } from './shell-data.js';

const REPAIRS_IN_A_ROW_MAX = 2;
const DAMAGED_STREAMS_MAX = 3;

export interface ShellContext {
  f32: FloatArithmetic;
  protocol: Protocol;
  operations?: Operations;
  report(event: ShellEvent): void;
}

/** The code around a replica: transport, repair requests, resets and joins. */
export class Shell {
  /** Undefined from asking for a join until its stream has loaded. */
  replica: Replica | undefined;

  constructor(
    readonly data: ShellData,
    private readonly context: ShellContext,
  ) {
    if (data.replica) this.adopt(data.replica);
  }

  /** Drops the replica and asks for a join stream, unless one is on its way. */
  join({ useCache } = { useCache: true }): void {
    const { data } = this;
    if (data.joining) return;
    const masks: MaskRegistry = new Map(useCache ? this.replica?.world.data.masks : []);
    if (!useCache) data.save = undefined;
    this.replica = undefined;
    data.replica = undefined;
    data.isAwaitingRepair = false;
    data.joining = { backlog: [], masks, resetSeq: 0, damagedStreams: 0 };
    this.requestJoin(masks);
  }

  /** Whatever it had asked on an earlier connection is lost, or the answer is. */
  connect(): void {
    const { joining, isAwaitingRepair } = this.data;
    if (joining) {
      joining.backlog = [];
      this.requestJoin(joining.masks);
    } else if (isAwaitingRepair) this.join();
  }

  receive(bytes: Uint8Array): void {
    const message = attempt(() => decode(authorityMessage, bytes));
    if (message instanceof Refusal) this.receiveUnreadable(message);
    else if (message.kind === 'record') this.receiveRecord(message.record);
    else if (message.kind === 'join') this.receiveJoin(message.stream);
    else if (message.kind !== 'welcome') this.receiveRepair(message);
    else if (this.replica && this.replica.nextSeq !== message.seq + 1) this.join();
  }

  tick(): void {
    const { data, replica } = this;
    if (!replica || data.isAwaitingRepair) return;
    replica.world.pages.pump(data.local.pageDelayTicks);
    this.context.protocol.pump(replica, data.local.recordsPerTick);
    if (replica.fault === 'none') return;
    if (replica.fault !== 'checkpoint') {
      this.rejoin(replica.fault);
      return;
    }
    const request = replica.buildRepairRequest();
    if (request) {
      data.isAwaitingRepair = true;
      data.outbox.push({ kind: 'repairRequest', ...request });
    } else {
      replica.resync();
      this.context.report({ kind: 'resync' });
    }
  }

  send(): Uint8Array[] {
    return this.data.outbox.splice(0).map((message) => encode(replicaMessage, message));
  }

  /** It may have been the very answer that the shell is waiting for. */
  private receiveUnreadable(refusal: Refusal): void {
    if (this.replica) this.rejoin('broken-log');
    else this.refuseJoin(refusal);
  }

  private receiveRecord(bytes: Uint8Array): void {
    const result = this.replica?.enqueue(bytes);
    if (result === 'queued') return;
    if (result === 'reset') {
      this.context.report({ kind: 'reset' });
      this.join();
    } else if (result !== undefined) {
      this.rejoin('broken-log');
    }
    const { joining } = this.data;
    const record = attempt(() => decode(logRecord, bytes));
    if (!joining || record instanceof Refusal) return;
    if (record.body.kind === 'reset') joining.resetSeq = record.seq;
    else joining.backlog.push({ seq: record.seq, bytes });
  }

  private receiveRepair(
    message: Extract<AuthorityMessage, { kind: 'repair' | 'repairUnavailable' }>,
  ): void {
    const { replica, context } = this;
    // The answer to a replica that has been dropped since it asked.
    if (!replica || !this.data.isAwaitingRepair || message.seq !== replica.faultSeq) return;
    this.data.isAwaitingRepair = false;
    if (message.kind === 'repairUnavailable') {
      this.rejoin('repair-unavailable');
    } else if (context.protocol.repair(replica, message) !== 'repaired') {
      this.rejoin('repair-failed');
    } else {
      context.report({ kind: 'repair' });
      if (replica.repairsInARow >= REPAIRS_IN_A_ROW_MAX) this.rejoin('two-repairs');
    }
  }

  private receiveJoin(stream: Uint8Array): void {
    const { data } = this;
    if (!data.joining) return;
    const { masks, backlog, resetSeq } = data.joining;
    const joiner = { pageTiles: data.local.pageTiles, save: data.save, masks };
    const join = attempt(() => readJoinStream(stream, joiner));
    if (join instanceof Refusal) {
      this.refuseJoin(join);
    } else if (join.head.seq < resetSeq) {
      this.requestJoin(masks);
    } else {
      data.joining = undefined;
      data.save = join.save;
      this.context.protocol.catchUp(this.startJoinReplica(join), backlog);
      this.context.report({ kind: 'joined', join });
    }
  }

  private startJoinReplica(join: Join): Replica {
    const { protocol } = this.context;
    const { head, world } = join;
    const limits = protocol.replayLimits(head, this.data.local.limits);
    world.stack.data.nextId = protocol.nextFeatureId(join);
    const replayer = { world: world.data, limits, digest: head.sculptDigest };
    const replica = this.adopt(replicaDataAt(head.seq, replayer));
    protocol.resumeStrokes(replica, head);
    return replica;
  }

  private refuseJoin({ reason }: Refusal): void {
    const { data } = this;
    if (!data.joining) return;
    this.context.report({ kind: 'join-refused', reason });
    // A mismatch only says that the page size changed while the stream was on its way.
    if (reason !== 'page-tiles-mismatch') data.joining.damagedStreams++;
    if (data.joining.damagedStreams < DAMAGED_STREAMS_MAX) this.requestJoin(data.joining.masks);
    else data.joining = undefined;
  }

  private requestJoin(masks: MaskRegistry): void {
    const { local, save, joining, outbox } = this.data;
    // The held save may be what is damaged, so a retry does not offer it.
    const offered = joining?.damagedStreams === 0 ? save : undefined;
    outbox.push({
      kind: 'joinRequest',
      pageTiles: local.pageTiles,
      heldFileHash: offered?.fileHash ?? 0n,
      heldMasks: [...masks.keys()],
    });
  }

  private rejoin(cause: RejoinCause): void {
    this.context.report({ kind: 'rejoin', cause });
    this.join();
  }

  private adopt(replica: ReplicaData): Replica {
    this.data.replica = replica;
    const report = (event: ReplicaEvent): void => {
      if (event.kind === 'checked' && event.check.matched) {
        this.data.outbox.push({ kind: 'matched', seq: event.check.seq });
      }
      this.context.report(event);
    };
    this.replica = new Replica(replica, this.context.f32, report, this.context.operations);
    return this.replica;
  }
}
