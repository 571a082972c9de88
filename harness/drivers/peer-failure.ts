import type { PeerIndex } from '../contract/property.js';
import type { Place } from '../runtime/protocol.js';

interface Details {
  kind: 'crash' | 'hang';
  peer: PeerIndex;
  message: string;
  /** Unknown for a peer that died or hung while it was not announcing its calls. */
  place: Place | undefined;
  /** The stack of what the subject threw. */
  trace?: string;
}

/** The subject threw, died or hung on a peer. */
export class PeerFailure extends Error {
  override name = 'PeerFailure';
  /** Set where it happened in an earlier match: the index of that match in `history`. */
  historyIndex: number | undefined;

  constructor(readonly details: Details) {
    super(details.message);
  }
}

/** Waits for both peers. If both fail, the failure on the earlier tick is the one thrown. */
export async function bothPeers<Value>(work: Promise<Value>[]): Promise<Value[]> {
  const results = await Promise.allSettled(work);
  const tickOf = (error: unknown) =>
    error instanceof PeerFailure ? (error.details.place?.tick ?? Number.MAX_VALUE) : -1;
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  if (errors.length > 0) throw errors.sort((a, b) => tickOf(a) - tickOf(b))[0];
  return results.map((result) => (result as PromiseFulfilledResult<Value>).value);
}
