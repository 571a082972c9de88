import type { FloatArithmetic, Message } from '../../../harness/contract/index.js';
import { decode, encode } from '../bytes/codec.js';
import { attempt, Refusal } from '../bytes/refusal.js';
import { offerJoin, writeJoinStream } from '../join/write-join-stream.js';
import { type AuthorityMessage, authorityMessage, replicaMessage } from '../log/messages.js';
import type { Operations } from '../sculpt/operation.js';
import { Authority, type AuthorityData } from './authority.js';

export interface HostData {
  authority: AuthorityData;
  tick: number;
  /** Replicas that have connected since the last `send`. */
  newcomers: number[];
  answers: { to: number; message: AuthorityMessage }[];
  /** Connected replica → the latest checkpoint that it said it matched. */
  matched: Map<number, number>;
  /** Once the session is closing, the first checkpoint written since. */
  closingSeq: number | undefined;
}

export const CHECKPOINT_TICKS = 10;

/** The authority's end of its connections to the replicas. */
export class Host {
  readonly authority: Authority;

  constructor(
    readonly data: HostData,
    f32: FloatArithmetic,
    operations?: Operations,
  ) {
    this.authority = new Authority(data.authority, f32, operations);
  }

  static dataFor(authority: AuthorityData): HostData {
    return {
      authority,
      tick: 0,
      newcomers: [],
      answers: [],
      matched: new Map(),
      closingSeq: undefined,
    };
  }

  connection(replica: number, isUp: boolean): void {
    if (!isUp) return void this.data.matched.delete(replica);
    this.data.matched.set(replica, 0);
    this.data.newcomers.push(replica);
  }

  /** Returns the refusal of a message that cannot be read, which changes nothing. */
  receive(bytes: Uint8Array, from: number): Refusal | undefined {
    const message = attempt(() => decode(replicaMessage, bytes));
    if (message instanceof Refusal) return message;
    const { authority, data } = this;
    const answer = (message: AuthorityMessage) => data.answers.push({ to: from, message });
    if (message.kind === 'matched') {
      data.matched.set(from, message.seq);
      authority.history.releaseUpTo(this.matchedByAll);
    } else if (message.kind === 'repairRequest') {
      const repair = authority.history.answer(message);
      answer(
        repair ? { kind: 'repair', ...repair } : { kind: 'repairUnavailable', seq: message.seq },
      );
    } else {
      const stream = writeJoinStream(offerJoin(authority.replayer, authority.data.seq, message));
      answer({ kind: 'join', stream });
    }
    return undefined;
  }

  tick(): void {
    const { data } = this;
    const isSettled = data.closingSeq !== undefined && this.matchedByAll >= data.closingSeq;
    if (++data.tick % CHECKPOINT_TICKS === 0 && !isSettled) this.authority.writeCheckpoint();
  }

  /** Ends every stroke and names every mask. Checkpoints go on until each replica has matched one. */
  close(): void {
    const { authority } = this;
    for (const stroke of authority.world.strokes.sorted()) {
      authority.submit({ kind: 'strokeEnd', ...stroke });
    }
    authority.callMaskRoll();
    authority.writeCheckpoint();
    this.data.closingSeq = authority.data.seq;
  }

  /** The log does not wait for bulky answers, so a joiner can get records from after its save. */
  send(): Message[] {
    const { authority, data } = this;
    const records = authority.takeRecords();
    const welcome = { kind: 'welcome', seq: authority.data.seq - records.length } as const;
    return [
      ...data.newcomers.splice(0).map((to) => ({ to, bytes: encode(authorityMessage, welcome) })),
      ...records.map((record) => encode(authorityMessage, { kind: 'record', record })),
      ...data.answers
        .splice(0)
        .map(({ to, message }) => ({ to, bytes: encode(authorityMessage, message) })),
    ];
  }

  private get matchedByAll(): number {
    const { matched } = this.data;
    return matched.size > 0 ? Math.min(...matched.values()) : 0;
  }
}
