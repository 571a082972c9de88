import { HEADER } from './entity-record.js';
import { type HashProfile, hashWorld } from './hash.js';
import { loadRecord, saveRecord } from './saved-record.js';
import { SnapshotRefusal } from './snapshot-refusal.js';
import { World } from './world.js';
import { hashBytes } from './xxhash.js';

// Little-endian. After the head: each part as its length and its bytes, padded to a word; then
// each kind as its count and its records. The checksum covers all that follows it.
const MAGIC = 0x5343454c; // "LECS"
const VERSION = 1;
const AT = { magic: 0, version: 4, checksum: 8, layoutHash: 16, worldHash: 24, profile: 32 };
const HEAD_WORDS = 9;

function profileCode(profile: HashProfile): number {
  if (profile.name === 'full') return 0;
  return profile.bEnableFxHash ? 1 : 2;
}

function wordsFor(byteCount: number): number {
  return Math.ceil(byteCount / 4);
}

/** The world as bytes, field by field through the registry. */
export function takeSnapshot(world: World, profile: HashProfile): Uint8Array {
  const { layouts, layoutHash } = world.registry;
  const parts = world.parts.map((part) => part.save());
  let length = HEAD_WORDS;
  for (const part of parts) length += 1 + wordsFor(part.length);
  for (const layout of layouts) {
    length += 1 + world.entitiesOf(layout).length * layout.savedWords.length;
  }

  const words = new Int32Array(length);
  const bytes = new Uint8Array(words.buffer);
  let at = HEAD_WORDS;
  for (const part of parts) {
    words[at++] = part.length;
    bytes.set(part, at * 4);
    at += wordsFor(part.length);
  }
  for (const layout of layouts) {
    const entities = world.entitiesOf(layout);
    words[at++] = entities.length;
    for (const entity of entities) at = saveRecord(entity, layout, words, at);
  }

  const head = new DataView(words.buffer);
  head.setUint32(AT.magic, MAGIC, true);
  head.setUint32(AT.version, VERSION, true);
  head.setBigUint64(AT.layoutHash, layoutHash, true);
  head.setBigUint64(AT.worldHash, hashWorld(world, profile), true);
  head.setUint32(AT.profile, profileCode(profile), true);
  head.setBigUint64(AT.checksum, hashBytes(bytes.subarray(AT.layoutHash)), true);
  return bytes;
}

/** Returns the hash that the world had when the snapshot was taken. */
function checkHead(world: World, bytes: Uint8Array, profile: HashProfile): bigint {
  const head = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < AT.checksum || head.getUint32(AT.magic, true) !== MAGIC) {
    throw new SnapshotRefusal('not-a-snapshot');
  }
  if (head.getUint32(AT.version, true) !== VERSION) throw new SnapshotRefusal('version');
  if (
    bytes.length < HEAD_WORDS * 4 ||
    head.getBigUint64(AT.checksum, true) !== hashBytes(bytes.subarray(AT.layoutHash))
  ) {
    throw new SnapshotRefusal('damaged');
  }
  if (head.getBigUint64(AT.layoutHash, true) !== world.registry.layoutHash) {
    throw new SnapshotRefusal('layout');
  }
  if (head.getUint32(AT.profile, true) !== profileCode(profile)) {
    throw new SnapshotRefusal('profile');
  }
  return head.getBigUint64(AT.worldHash, true);
}

function rebuild({ registry, options }: World, snapshot: Uint8Array): World {
  const bytes = snapshot.byteOffset % 4 === 0 ? snapshot : new Uint8Array(snapshot);
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  let at = HEAD_WORDS;
  const parts = registry.parts.map((type) => {
    const length = words[at++];
    const saved = bytes.subarray(at * 4, at * 4 + length);
    at += wordsFor(length);
    try {
      return type.load(saved, options);
    } catch (cause) {
      throw new SnapshotRefusal('damaged', { cause });
    }
  });
  const scratch = new World(registry, options, parts);
  for (const layout of registry.layouts) {
    for (let left = words[at++]; left > 0; left--) {
      const entity =
        layout.index === 0 ? scratch.globals : scratch.insert(layout, words[at + HEADER.id]);
      at = loadRecord(entity, layout, words, at);
    }
  }
  return scratch;
}

/**
 * Rebuilds the snapshot in a scratch world, and swaps that in only if it has the captured hash.
 * @throws SnapshotRefusal
 */
export function restoreSnapshot(world: World, bytes: Uint8Array, profile: HashProfile): void {
  const capturedHash = checkHead(world, bytes, profile);
  const scratch = rebuild(world, bytes);
  try {
    if (hashWorld(scratch, profile) !== capturedHash) throw new SnapshotRefusal('hash');
    world.swap(scratch);
  } finally {
    scratch.dispose();
  }
}
