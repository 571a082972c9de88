import { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { encode } from '../bytes/codec.js';
import { compareHashes } from '../bytes/hash-bytes.js';
import { type Save, writeSave } from '../save/save.js';
import type { SculptReplayer } from '../sculpt/sculpt-replayer.js';
import type { BrushMask } from '../world/brush-mask.js';
import { type Grid, TILE_BYTES } from '../world/grid.js';
import { type Frame, writeFrames } from './frames.js';
import {
  checkMaskBytes,
  DEFAULT_HEAD,
  type JoinHead,
  type JoinRequest,
  joinHead,
} from './join-head.js';

/** What one joiner gets, before it is cut into frames. */
export interface JoinOffer {
  head: JoinHead;
  masks: BrushMask[];
  save: Save;
  grid: Grid;
}

/** Any peer that has applied the log up to `seq` can make the offer, and all make the same. */
export function offerJoin(
  replayer: SculptReplayer,
  seq: number,
  request: JoinRequest,
  maskBytesMax?: number,
): JoinOffer {
  const { world } = replayer;
  const save = writeSave(world, request.pageTiles);
  const lacking = [...world.data.masks]
    .filter(([hash]) => !request.heldMasks.includes(hash))
    .sort(([a], [b]) => compareHashes(a, b));
  const masks = lacking.map(([, mask]) => mask);
  checkMaskBytes(masks, maskBytesMax);

  const head: JoinHead = {
    ...DEFAULT_HEAD,
    ...replayer.checkpoint(),
    ...describeSave(save),
    seq,
    stateHash: world.stateHash(),
    strokes: world.strokes.sorted(),
    masks: lacking.map(([hash]) => hash),
    limits: replayer.data.limits,
  };
  if (request.heldFileHash === save.fileHash) head.cacheUse = 'whole';
  return { head, masks, save, grid: world.grid };
}

export function writeJoinStream({ head, masks, save, grid }: JoinOffer): Uint8Array {
  return writeFrames([
    { kind: 'head', payload: encode(joinHead, head) },
    ...masks.map((payload): Frame => ({ kind: 'mask', payload })),
    ...(head.cacheUse === 'whole' ? [] : saveFrames(save, grid)),
  ]);
}

/** The fields of a head that describe its save. */
export function describeSave(save: Save) {
  return {
    fileSize: BigInt(save.bytes.length),
    fileHash: save.fileHash,
    codeAreaOffset: BigInt(save.codeAreaOffset),
    codeAreaSize: BigInt(save.codeAreaSize),
    pageTiles: save.pageTiles,
  } satisfies Partial<JoinHead>;
}

/** The load set, then one frame for each page. */
function saveFrames({ bytes, codeAreaOffset, codeAreaSize, pageTiles }: Save, grid: Grid): Frame[] {
  const loadSet = new ByteWriter();
  loadSet.put(bytes.subarray(0, codeAreaOffset));
  loadSet.put(bytes.subarray(codeAreaOffset + codeAreaSize));
  const codes = new ByteReader(bytes.subarray(codeAreaOffset));
  return [
    { kind: 'loadSet', payload: loadSet.finish() },
    ...grid
      .pages(pageTiles)
      .map((tiles): Frame => ({ kind: 'codes', payload: codes.take(tiles.length * TILE_BYTES) })),
  ];
}
