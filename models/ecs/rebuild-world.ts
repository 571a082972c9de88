import type { EnvelopeReader } from './envelope.js';
import { type HashProfile, hashWorld } from './hash.js';
import { SnapshotRefusal } from './snapshot-refusal.js';
import { World } from './world.js';
import type { PartType, WorldOptions, WorldPart } from './world-part.js';

export function readPart(reader: EnvelopeReader, type: PartType, options: WorldOptions): WorldPart {
  const bytes = reader.bytes();
  try {
    return type.load(bytes, options);
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    throw new SnapshotRefusal(reader.what, 'damaged', `${type.name}: ${cause}`);
  }
}

interface Rebuild {
  parts: WorldPart[];
  /** Adds the entities, from the rest of the reader. */
  fill(scratch: World): void;
  profile: HashProfile;
  /** Undefined where the caller has checked it. */
  expectedHash: bigint | undefined;
  /** What another hash most likely means. */
  likelyCause: string;
}

/** Builds a scratch world, and swaps it in only if it has the expected hash. */
export function rebuildWorld(world: World, reader: EnvelopeReader, rebuild: Rebuild): void {
  const scratch = new World(world.registry, world.options, rebuild.parts);
  try {
    rebuild.fill(scratch);
    reader.demand(reader.isAtEnd);
    scratch.linkHandles();
    const { profile, expectedHash } = rebuild;
    if (expectedHash !== undefined && hashWorld(scratch, profile) !== expectedHash) {
      throw new SnapshotRefusal(reader.what, 'hash', rebuild.likelyCause);
    }
    world.swap(scratch);
  } finally {
    scratch.dispose();
  }
}
