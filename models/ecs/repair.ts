// Targeted repair. It always compares `full` hashes: a narrower profile may be enough to notice a
// fault, but would leave behind whatever it cannot see.
import type { EntityRecord } from './entity-record.js';
import { EnvelopeReader, EnvelopeWriter, wordsForBytes } from './envelope.js';
import { FULL_PROFILE, hashEntity, hashWorld } from './hash.js';
import { readPart, rebuildWorld } from './rebuild-world.js';
import { readRecords, wordsForRecords, writeRecords } from './saved-record.js';
import type { World } from './world.js';

/** The damaged peer's first step: the hash of each part, then the id and hash of each entity. */
export function requestRepair(world: World): Uint8Array {
  const { registry, parts } = world;
  const writer = new EnvelopeWriter('repair request', registry, parts.length * 2 + world.size * 3);
  for (const part of parts) writer.hash(part.hash());
  for (const layout of registry.layouts.slice(1)) {
    for (const entity of world.entitiesOf(layout)) {
      writer.word(entity.id);
      writer.hash(hashEntity(entity, layout));
    }
  }
  return writer.seal();
}

function findDifferences(world: World, request: Uint8Array) {
  const reader = new EnvelopeReader('repair request', world.registry, request);
  const parts = world.parts.map((part) =>
    part.hash() === reader.hash() ? undefined : part.save(),
  );
  const unmatched = new Map<number, bigint>();
  while (!reader.isAtEnd) unmatched.set(reader.word(), reader.hash());
  const records = world.registry.layouts.map((layout) => {
    const isHeld = (entity: EntityRecord) =>
      unmatched.get(entity.id) === hashEntity(entity, layout) && unmatched.delete(entity.id);
    return { layout, entities: world.entitiesOf(layout).filter((entity) => !isHeld(entity)) };
  });
  return { parts, records, droppedIds: [...unmatched.keys()] };
}

/**
 * The healthy peer's answer: its hash, the parts that differ, the ids to drop, and the records that
 * differ or are missing. The world's own record, with its counters and pools, always travels.
 * @throws SnapshotRefusal
 */
export function answerRepair(world: World, request: Uint8Array): Uint8Array {
  const { parts, records, droppedIds } = findDifferences(world, request);
  let length = 3 + droppedIds.length;
  for (const part of parts) length += 1 + (part ? wordsForBytes(part) : 0);
  for (const { layout, entities } of records) length += wordsForRecords(layout, entities);

  const writer = new EnvelopeWriter('repair', world.registry, length);
  writer.hash(hashWorld(world, FULL_PROFILE));
  for (const part of parts) {
    writer.word(part ? 1 : 0);
    if (part) writer.bytes(part);
  }
  writer.word(droppedIds.length);
  for (const id of droppedIds) writer.word(id);
  for (const { layout, entities } of records) writeRecords(writer, layout, entities);
  return writer.seal();
}

/**
 * Mends the world that made the request. Entities that did not travel keep their peer-local state,
 * but every entity object is replaced, as by a restore.
 * @throws SnapshotRefusal
 */
export function applyRepair(world: World, answer: Uint8Array): void {
  const { registry, options } = world;
  const reader = new EnvelopeReader('repair', registry, answer);
  rebuildWorld(world, reader, {
    profile: FULL_PROFILE,
    expectedHash: reader.hash(),
    likelyCause: 'this world has changed since its request, or a derived field was stale',
    parts: registry.parts.map((type, index) =>
      reader.word() ? readPart(reader, type, options) : world.parts[index],
    ),
    fill(scratch) {
      const dropped = new Set<number>();
      for (let left = reader.word(); left > 0; left--) dropped.add(reader.word());
      for (const layout of registry.layouts) readRecords(reader, layout, scratch);
      for (const layout of registry.layouts.slice(1)) {
        for (const kept of world.entitiesOf(layout)) {
          if (!dropped.has(kept.id) && !scratch.findAny(kept.id)) scratch.clone(kept, kept.id);
        }
      }
    },
  });
}
