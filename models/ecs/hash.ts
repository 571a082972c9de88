import { type EntityRecord, HEADER } from './entity-record.js';
import { type FloatFold, foldFloats, foldingRoom } from './fold.js';
import type { RegisteredKind } from './registry.js';
import type { World } from './world.js';
import { hashBytes, PIECE_BYTES, startHash } from './xxhash.js';

/**
 * What a hash covers. `full` is all simulation state. `specified` is the `hashed` and `derived`
 * fields, and leaves out the `gated` kinds unless `bEnableFxHash` is on.
 */
export type HashProfile =
  { readonly name: 'full' } | { readonly name: 'specified'; readonly bEnableFxHash: boolean };

export const FULL_PROFILE: HashProfile = { name: 'full' };

export function coversKind(profile: HashProfile, { kind }: RegisteredKind): boolean {
  return profile.name === 'full' || profile.bEnableFxHash || !kind.gated;
}

const PIECE_WORDS = PIECE_BYTES / 4;
const bytesOf = (room: Int32Array, words: number) => new Uint8Array(room.buffer, 0, words * 4);

/** One entity's `full` hash. */
export function hashEntity(entity: EntityRecord, { plans: { full } }: RegisteredKind): bigint {
  const room = foldingRoom(full.words, full.words);
  room.set(entity.fullWords);
  foldFloats(0, full.words, full);
  return hashBytes(bytesOf(room, entity.fullWords.length));
}

/**
 * xxHash64 of each entity in turn, kind by kind in order of id, and then of the parts' hashes.
 * An entity gives its id, kind and variants, its rows in order, and then its tags.
 */
export function hashKinds(
  world: World,
  layouts: readonly RegisteredKind[],
  profile: HashProfile,
  fold: FloatFold = foldFloats,
): bigint {
  let hash: ReturnType<typeof startHash> | undefined;
  let at = 0;
  const { recordWordsMax } = world.registry;
  // Parts may hash worlds of their own, which would use the same room.
  const partHashes = world.parts.map((part) => part.hash());
  // A piece that is all but full still takes one more entity.
  const piece = foldingRoom(PIECE_WORDS + recordWordsMax + partHashes.length * 2, recordWordsMax);
  for (const layout of layouts) {
    if (!coversKind(profile, layout)) continue;
    const isFull = profile.name === 'full' || layout.index === 0;
    const plan = isFull ? layout.plans.full : layout.plans.specified;
    let start = at;
    for (const entity of world.entitiesOf(layout)) {
      piece.set(isFull ? entity.fullWords : entity.specifiedWords, at);
      at += plan.words;
      piece[at - 1] = entity.i32[HEADER.tag] & plan.tagMask;
      if (at < PIECE_WORDS) continue;
      fold(start, at, plan);
      hash ??= startHash();
      hash.update(bytesOf(piece, at));
      start = 0;
      at = 0;
    }
    if (at > start) fold(start, at, plan);
  }
  for (const partHash of partHashes) {
    piece[at++] = Number(BigInt.asIntN(32, partHash));
    piece[at++] = Number(BigInt.asIntN(32, partHash >> 32n));
  }
  const rest = bytesOf(piece, at);
  return hash ? hash.update(rest).digest() : hashBytes(rest);
}

/** The hash that peers compare. */
export function hashWorld(world: World, profile: HashProfile, fold?: FloatFold): bigint {
  return hashKinds(world, world.registry.layouts, profile, fold);
}
