import type { FloatArithmetic } from '../../../harness/contract/index.js';
import { decode, encode } from '../bytes/codec.js';
import { attempt, Refusal } from '../bytes/refusal.js';
import { offerJoin, writeJoinStream } from '../join/write-join-stream.js';
import { type AuthorityMessage, authorityMessage, replicaMessage } from '../log/messages.js';
import type { Operations } from '../sculpt/operation.js';
import { Authority, type AuthorityData } from './authority.js';

export interface HostData {
  authority: AuthorityData;
  tick: number;
  answers: AuthorityMessage[];
  /** The latest checkpoint that the replica said it matched. */
  matchedSeq: number;
  /** Once the session is closing, the first checkpoint written since. */
  closingSeq: number | undefined;
}

export const CHECKPOINT_TICKS = 10;

/** The authority's end of the connection to one replica. */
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
    return { authority, tick: 0, answers: [], matchedSeq: 0, closingSeq: undefined };
  }

  /** Returns the refusal of a message that cannot be read, which changes nothing. */
  receive(bytes: Uint8Array): Refusal | undefined {
    const message = attempt(() => decode(replicaMessage, bytes));
    if (message instanceof Refusal) return message;
    const { authority, data } = this;
    if (message.kind === 'matched') {
      data.matchedSeq = message.seq;
      authority.history.releaseUpTo(message.seq);
    } else if (message.kind === 'repairRequest') {
      const repair = authority.history.answer(message);
      data.answers.push(
        repair ? { kind: 'repair', ...repair } : { kind: 'repairUnavailable', seq: message.seq },
      );
    } else {
      const stream = writeJoinStream(offerJoin(authority.replayer, authority.data.seq, message));
      data.answers.push({ kind: 'join', stream });
    }
    return undefined;
  }

  tick(): void {
    const { data } = this;
    const isSettled = data.closingSeq !== undefined && data.matchedSeq >= data.closingSeq;
    if (++data.tick % CHECKPOINT_TICKS === 0 && !isSettled) this.authority.writeCheckpoint();
  }

  /** Ends every stroke and names every mask. Checkpoints go on until the replica matches one. */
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
  send(): Uint8Array[] {
    const records = this.authority
      .takeRecords()
      .map((record): AuthorityMessage => ({ kind: 'record', record }));
    const messages = [...records, ...this.data.answers.splice(0)];
    return messages.map((message) => encode(authorityMessage, message));
  }
}
