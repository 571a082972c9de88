import { choice, list, struct, u8, u32, u64, type ValueOf } from '../bytes/codec.js';
import { Refusal } from '../bytes/refusal.js';
import { DEFAULT_LIMITS, sculptLimits } from '../sculpt/limits.js';
import { strokeList } from '../world/open-strokes.js';

export const joinHead = struct({
  /** The last record whose effects are in the save. */
  seq: u32,
  syncHash: u64,
  sculptDigest: u64,
  nextFeatureId: u32,
  stateHash: u64,
  fileSize: u64,
  fileHash: u64,
  codeAreaOffset: u64,
  codeAreaSize: u64,
  pageTiles: u8,
  strokes: strokeList,
  /** The hashes of the masks that follow in mask frames. */
  masks: list(u64),
  limits: sculptLimits,
  /** With `whole`, the joiner holds this very save, and the stream has none of its bytes. */
  cacheUse: choice(['none', 'whole']),
});
export type JoinHead = ValueOf<typeof joinHead>;

export const DEFAULT_HEAD: Readonly<JoinHead> = {
  seq: 0,
  syncHash: 0n,
  sculptDigest: 0n,
  nextFeatureId: 0,
  stateHash: 0n,
  fileSize: 0n,
  fileHash: 0n,
  codeAreaOffset: 0n,
  codeAreaSize: 0n,
  pageTiles: 0,
  strokes: [],
  masks: [],
  limits: DEFAULT_LIMITS,
  cacheUse: 'none',
};

/** What a joiner tells the writer about itself. A `heldFileHash` of 0 means no save. */
export const joinRequest = struct({ pageTiles: u8, heldFileHash: u64, heldMasks: list(u64) });
export type JoinRequest = ValueOf<typeof joinRequest>;

export const JOIN_MASK_BYTES_MAX = 65_536;

/** Leaving masks out instead would only put the failure off until a step needs one. */
export function checkMaskBytes(masks: Iterable<Uint8Array>, bytesMax = JOIN_MASK_BYTES_MAX): void {
  const total = [...masks].reduce((sum, mask) => sum + mask.length, 0);
  if (total > bytesMax) {
    const detail = `the masks have ${total} bytes, and a join carries ${bytesMax}`;
    throw new Refusal('masks-too-large', detail);
  }
}
