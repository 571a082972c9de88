import type { Checkpoint, LogRecord, RecordBody } from '../log/record.js';
import type { SculptOutcome, SculptRecord, SculptReplayer } from '../sculpt/sculpt-replayer.js';
import { maskHash } from '../world/brush-mask.js';
import type { Fault, ReplicaData, ReplicaEvent } from './replica-data.js';

/** Works through a replica's queue, strictly in log order. */
export class RecordPump {
  constructor(
    private readonly data: ReplicaData,
    private readonly replayer: SculptReplayer,
    private readonly report: (event: ReplicaEvent) => void,
  ) {}

  /** Returns how many records it consumed. */
  pump(maxRecords: number): number {
    const { data } = this;
    const queuedBefore = data.queue.length;
    const consumed = (): number => queuedBefore - data.queue.length;
    while (data.fault === 'none' && data.queue.length > 0 && consumed() < maxRecords) {
      const [{ seq, body }] = data.queue;
      data.isBlocked = false;
      if (body.kind === 'step') this.applyRun(this.nextRun(maxRecords - consumed()));
      else this.applyOne(seq, body);
      if (data.isBlocked) break;
    }
    return consumed();
  }

  /** The adjacent steps at the head of the queue, whoever their authors are. */
  private nextRun(stepsMax: number): LogRecord[] {
    const { queue } = this.data;
    const end = queue.findIndex(({ body }, index) => index >= stepsMax || body.kind !== 'step');
    return queue.slice(0, end < 0 ? queue.length : end);
  }

  private applyRun(run: readonly LogRecord[]): void {
    const { world } = this.replayer;
    const touched: number[][] = [];
    for (const { seq, body } of run) {
      const outcome = this.sculpt(seq, body as SculptRecord, run[run.length - 1].seq);
      if (outcome.status !== 'applied') break;
      if (outcome.clipped) this.report({ kind: 'step-clipped' });
      touched.push(outcome.tiles);
    }
    if (touched.length === 0) return;
    if (this.data.isBlocked) this.report({ kind: 'pending-in-mid-run' });
    // The step that ended the run early has set the world's position, and had no effect.
    world.setRecordSeq(this.data.appliedSeq);
    world.publish(touched.flat());
  }

  private sculpt(seq: number, body: SculptRecord, lastSeqOfRun: number): SculptOutcome {
    this.replayer.world.setRecordSeq(seq);
    const outcome = this.replayer.apply(body);
    if (outcome.status === 'applied') this.consume();
    else if (outcome.status === 'pending') this.data.isBlocked = true;
    else if (outcome.status === 'dropped') this.raise('dropped-step', lastSeqOfRun);
    else this.raise('unknown-mask', seq);
    return outcome;
  }

  private applyOne(seq: number, body: Exclude<RecordBody, { kind: 'step' }>): void {
    const { world } = this.replayer;
    world.setRecordSeq(seq);
    switch (body.kind) {
      case 'strokeEnd':
      case 'operation':
      case 'patch': {
        const outcome = this.sculpt(seq, body, seq);
        if (body.kind !== 'strokeEnd' && outcome.status === 'applied') world.publish(outcome.tiles);
        return;
      }
      case 'featureOps':
        this.data.lastFeatureOps = world.applyFeatureOps(body.ops);
        if (this.data.lastFeatureOps.accepted) this.consume();
        else this.raise('feature-ops-refused', seq);
        return;
      case 'mask':
        world.data.masks.set(maskHash(body.mask), body.mask);
        this.consume();
        return;
      case 'maskByHash':
        this.report({ kind: 'hash-only-mask' });
        if (world.data.masks.has(body.maskHash)) this.consume();
        else this.raise('unknown-mask', seq);
        return;
      case 'checkpoint':
        this.check(seq, body);
        return;
      case 'reset':
        throw new Error(`Record ${seq} is a reset, which no replica accepts`);
    }
  }

  private check(seq: number, { syncHash, sculptDigest, nextFeatureId }: Checkpoint): void {
    const { data } = this;
    const actual = this.replayer.checkpoint();
    const matched =
      actual.syncHash === syncHash &&
      actual.sculptDigest === sculptDigest &&
      actual.nextFeatureId === nextFeatureId;
    data.checks++;
    data.lastCheck = { seq, expected: { syncHash, sculptDigest, nextFeatureId }, actual, matched };
    // Even a failed checkpoint is done with: a repair takes the log up from the record after it.
    this.consume();
    if (matched) data.repairsInARow = 0;
    else this.raise('checkpoint', seq);
    this.report({ kind: 'checked', check: data.lastCheck });
  }

  private consume(): void {
    const { data } = this;
    data.appliedSeq = data.queue[0].seq;
    data.queue.shift();
    data.mayResumeStrokes = false;
  }

  private raise(fault: Fault, seq: number): void {
    this.data.fault = fault;
    this.data.faultSeq = seq;
  }
}
