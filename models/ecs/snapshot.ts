// After the envelope's head: the hash profile, the world's hash, each part, each kind's records.
import { EnvelopeReader, EnvelopeWriter, layoutHashOf, wordsForBytes } from './envelope.js';
import { type HashProfile, hashWorld } from './hash.js';
import { readPart, rebuildWorld } from './rebuild-world.js';
import type { Registry } from './registry.js';
import { readRecords, wordsForRecords, writeRecords } from './saved-record.js';
import { SnapshotRefusal } from './snapshot-refusal.js';
import { World } from './world.js';

const PROFILE_NAMES = ['full', 'specified with bEnableFxHash', 'specified without bEnableFxHash'];

function profileCode(profile: HashProfile): number {
  if (profile.name === 'full') return 0;
  return profile.bEnableFxHash ? 1 : 2;
}

/** The world as bytes, field by field through the registry. */
export function takeSnapshot(world: World, profile: HashProfile): Uint8Array {
  const { registry } = world;
  const parts = world.parts.map((part) => part.save());
  let length = 3;
  for (const part of parts) length += wordsForBytes(part);
  for (const layout of registry.layouts) {
    length += wordsForRecords(layout, world.entitiesOf(layout));
  }

  const writer = new EnvelopeWriter('snapshot', registry, length);
  writer.word(profileCode(profile));
  writer.hash(hashWorld(world, profile));
  for (const part of parts) writer.bytes(part);
  for (const layout of registry.layouts) writeRecords(writer, layout, world.entitiesOf(layout));
  return writer.seal();
}

/**
 * A snapshot from before some booleans became bit fields has the same rows, but other hashes. This
 * checks such a one in a world of its own layout, and returns that layout's registry.
 */
function checkUnpacked(
  world: World,
  bytes: Uint8Array,
  profile: HashProfile,
): Registry | undefined {
  const claimed = layoutHashOf(bytes);
  if (claimed === world.registry.layoutHash) return undefined;
  const unpacked = world.registry.unpacked();
  if (claimed !== unpacked.layoutHash) return undefined;
  const scratch = new World(unpacked, world.options);
  try {
    restoreSnapshot(scratch, bytes, profile);
  } finally {
    scratch.dispose();
  }
  return unpacked;
}

/**
 * Replaces all of a world's state, and with it every entity object and part.
 * @throws SnapshotRefusal
 */
export function restoreSnapshot(world: World, bytes: Uint8Array, profile: HashProfile): void {
  const { registry, options } = world;
  const unpacked = checkUnpacked(world, bytes, profile);
  const reader = new EnvelopeReader('snapshot', unpacked ?? registry, bytes);
  const [found, own] = [reader.word(), profileCode(profile)];
  if (found !== own) {
    const detail = `${PROFILE_NAMES[found]}, not ${PROFILE_NAMES[own]}`;
    throw new SnapshotRefusal('snapshot', 'profile', detail);
  }
  const hash = reader.hash();
  rebuildWorld(world, reader, {
    profile,
    expectedHash: unpacked ? undefined : hash,
    likelyCause: 'a derived field was stale, or a restore hook changed a hashed one',
    parts: registry.parts.map((type) => readPart(reader, type, options)),
    fill(scratch) {
      for (const layout of registry.layouts) readRecords(reader, layout, scratch);
    },
  });
}
