import { ByteWriter } from '../bytes/byte-writer.js';
import { decode } from '../bytes/codec.js';
import { Refusal } from '../bytes/refusal.js';
import { loadSave, type Save } from '../save/save.js';
import { isBrushMask, type MaskRegistry, maskHash } from '../world/brush-mask.js';
import { strokeKey } from '../world/open-strokes.js';
import type { TerrainWorld } from '../world/terrain-world.js';
import { FrameReader } from './frames.js';
import { checkMaskBytes, type JoinHead, joinHead } from './join-head.js';
import { describeSave } from './write-join-stream.js';

/** What a joiner brings. Reading a stream changes none of it. */
export interface Joiner {
  pageTiles: number;
  save?: Save;
  masks?: MaskRegistry;
  maskBytesMax?: number;
}

export interface Join {
  head: JoinHead;
  world: TerrainWorld;
  save: Save;
}

/** Checks the whole stream and builds a new world from it, or throws a `Refusal`. */
export function readJoinStream(stream: Uint8Array, joiner: Joiner): Join {
  const frames = new FrameReader(stream);
  const head = decode(joinHead, frames.next('head'));
  if (joiner.pageTiles !== 0 && joiner.pageTiles !== head.pageTiles) {
    const detail = `the codes are ordered for pages of ${head.pageTiles}, not ${joiner.pageTiles}`;
    throw new Refusal('page-tiles-mismatch', detail);
  }
  checkAscending('strokes', head.strokes.map(strokeKey));
  checkAscending('masks', head.masks);
  const masks = readMasks(frames, head);
  checkMaskBytes(masks.values(), joiner.maskBytesMax);
  const bytes = head.cacheUse === 'whole' ? heldSave(joiner, head) : assembleSave(frames, head);
  frames.expectEnd();

  const { world, save } = loadSave(bytes, joiner.pageTiles);
  checkAgainstHead(head, world, save);
  world.data.masks = new Map([...(joiner.masks ?? []), ...masks]);
  return { head, world, save };
}

function checkAscending(field: string, keys: readonly (number | bigint)[]): void {
  if (keys.some((key, index) => index > 0 && key <= keys[index - 1])) {
    throw new Refusal('malformed', `the head's ${field} are out of order, or one is repeated`);
  }
}

function readMasks(frames: FrameReader, head: JoinHead): MaskRegistry {
  const masks: MaskRegistry = new Map();
  for (const hash of head.masks) {
    const mask = frames.next('mask');
    if (maskHash(mask) !== hash) {
      throw new Refusal('mask-hash-mismatch', `mask ${masks.size} is not the one listed`);
    }
    if (!isBrushMask(mask)) throw new Refusal('malformed', `mask ${masks.size} is not a square`);
    masks.set(hash, mask);
  }
  return masks;
}

function heldSave({ save }: Joiner, head: JoinHead): Uint8Array {
  if (save?.fileHash !== head.fileHash) {
    throw new Refusal('cache-miss', 'the stream relies on a save that the joiner does not hold');
  }
  return save.bytes;
}

/** Puts the codes back into the load set. Memory grows with what arrives, not what is claimed. */
function assembleSave(frames: FrameReader, head: JoinHead): Uint8Array {
  const loadSet = frames.next('loadSet');
  const { fileSize, codeAreaOffset, codeAreaSize } = head;
  const loadSetSize = BigInt(loadSet.length);
  if (codeAreaOffset > loadSetSize || loadSetSize + codeAreaSize !== fileSize) {
    const codes = `${codeAreaSize} bytes of codes at offset ${codeAreaOffset}`;
    const detail = `a load set of ${loadSetSize} bytes and ${codes} do not make ${fileSize}`;
    throw new Refusal('out-of-range', detail);
  }
  const save = new ByteWriter();
  save.put(loadSet.subarray(0, Number(codeAreaOffset)));
  while (save.length < codeAreaOffset + codeAreaSize) save.put(frames.next('codes'));
  save.put(loadSet.subarray(Number(codeAreaOffset)));
  return save.finish();
}

function checkAgainstHead(head: JoinHead, world: TerrainWorld, save: Save): void {
  for (const [field, found] of Object.entries(describeSave(save))) {
    const claimed = head[field as keyof JoinHead];
    if (claimed !== found) {
      const reason = field === 'fileHash' ? 'file-hash-mismatch' : 'malformed';
      throw new Refusal(reason, `the head's ${field} is ${claimed}, and the save's is ${found}`);
    }
  }
  if (world.stateHash() !== head.stateHash) {
    throw new Refusal('state-hash-mismatch', 'the loaded world is not the one in the head');
  }
  if (world.syncHash() !== head.syncHash) {
    throw new Refusal('sync-hash-mismatch', 'the loaded codes or stack are not those in the head');
  }
  if (head.strokes.some(({ tiles }) => tiles.some((tile) => tile >= world.grid.tileCount))) {
    throw new Refusal('out-of-range', 'an open stroke has a tile outside the world');
  }
}
