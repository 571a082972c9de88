import { type EntityRecord, HEADER } from './entity-record.js';
import type { EnvelopeReader, EnvelopeWriter } from './envelope.js';
import { hasFragment, type Layout } from './layout.js';
import type { RegisteredKind } from './registry.js';
import type { World } from './world.js';

/** A saved record starts with the shared flags: the local ones stay behind. */
const SAVED_ID = HEADER.id - HEADER.flag;

/** Works out again what a loaded entity's snapshot did not hold. */
export function runRestoreHooks(entity: EntityRecord, { kind, restoredFragments }: Layout): void {
  for (const placed of restoredFragments) {
    if (hasFragment(entity, placed)) placed.fragment.restore?.(entity.get(placed.fragment));
  }
  kind.restore?.(entity);
}

export function wordsForRecords(layout: Layout, entities: readonly EntityRecord[]): number {
  return 1 + entities.length * layout.savedWords.length;
}

/** Their count, then each record. */
export function writeRecords(
  writer: EnvelopeWriter,
  layout: RegisteredKind,
  entities: readonly EntityRecord[],
): void {
  writer.word(entities.length);
  for (const entity of entities) {
    layout.codec.save(entity.i32, writer.words, writer.at);
    writer.at += layout.savedWords.length;
  }
}

/** Adds what `writeRecords` wrote to a world that has none of its ids. */
export function readRecords(reader: EnvelopeReader, layout: RegisteredKind, world: World): void {
  const count = reader.word();
  const isGlobals = layout.index === 0;
  reader.demand(isGlobals ? count === 1 : count >= 0);
  for (let left = count; left > 0; left--) {
    const at = reader.take(layout.savedWords.length);
    const id = reader.words[at + SAVED_ID];
    reader.demand(isGlobals ? id === 0 : id !== 0 && world.findAny(id) === undefined);
    const words = layout.codec.load(reader.words, at);
    if (isGlobals) world.globals.i32.set(words);
    runRestoreHooks(isGlobals ? world.globals : world.insert(layout, id, words), layout);
  }
}
