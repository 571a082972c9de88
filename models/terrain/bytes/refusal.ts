export type RefusalReason =
  | 'truncated'
  | 'trailing-bytes'
  | 'wrong-magic'
  | 'unsupported-version'
  | 'out-of-range'
  | 'malformed'
  | 'frame-checksum-mismatch'
  | 'file-hash-mismatch'
  | 'tile-hash-mismatch'
  | 'state-hash-mismatch'
  | 'sync-hash-mismatch'
  | 'mask-hash-mismatch'
  | 'masks-too-large'
  | 'page-tiles-mismatch'
  | 'cache-miss';

/** Bytes that cannot be read, or a value that cannot be written. Nothing has changed. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly reason: RefusalReason,
    detail: string,
  ) {
    super(`${reason}: ${detail}`);
  }
}

/** Runs `action`, and returns its refusal instead of throwing it. */
export function attempt<T>(action: () => T): T | Refusal {
  try {
    return action();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
